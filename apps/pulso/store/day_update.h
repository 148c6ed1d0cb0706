#pragma once

#include <span>
#include <vector>

#include "store/retention.h"
#include "store/stored_reading.h"

namespace pulso::store {

/// Readings of one station, local day and origin: oldest first, one for each instant.
struct Arrival {
  Date day;
  Instant day_start;
  std::span<const Reading> readings;
  std::string_view origin;
  Retention retention;
  Instant now;
};

/// A row that was there. It is deleted if no contribution is left.
struct Rewrite {
  StoredReading before;
  StoredReading after;
};

/// What has to be written for an Arrival. No row, if all of it was stored before.
struct DayUpdate {
  /// Under keys that were not stored.
  std::vector<Reading> inserts;
  std::vector<Rewrite> rewrites;
  /// Of the rows that are written.
  Retention retention;
  /// How many readings went into the summary alone.
  std::size_t expired = 0;
  std::int64_t count_increment = 0;
  DaySummary summary;
  bool changes_summary = true;
  /// The summary that the day's first import found, if it is all that is left of some readings.
  std::optional<DaySummary> before_import;
};

/// The usual case: every reading is later than the day's newest key, and the summary reaches up to that key.
/// Nothing if that is not so.
std::optional<DayUpdate> extend_day(const Arrival& arrival, std::optional<Instant> newest_key,
                                    const std::optional<DaySummary>& summary);

/// Any case, given all that is stored of the day, oldest first. It also mends a count or a summary that a
/// failed write left short.
DayUpdate rebuild_day(const Arrival& arrival, std::span<const StoredReading> stored,
                      const std::optional<DaySummary>& summary, std::int64_t count);

/// The summary of a day whose rows are `rows`, and whose expired readings are in `expired`.
DaySummary summarize_over(const DaySummary& expired, Instant day_start, std::span<const StoredReading> rows);

}  // namespace pulso::store
