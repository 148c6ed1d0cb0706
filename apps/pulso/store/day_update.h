#pragma once

#include <span>
#include <vector>

#include "store/retention.h"
#include "weather/summary.h"

namespace pulso::store {

/// Readings of one station and local day: oldest first, one for each instant.
struct Arrival {
  Date day;
  Instant day_start;
  std::span<const Reading> readings;
  Retention retention;
  Instant now;
};

/// What has to be written for an Arrival. Nothing, if all of it was stored before.
struct DayUpdate {
  std::vector<Reading> inserts;
  /// How many of the inserts have a key that was not stored.
  std::size_t new_keys = 0;
  std::int64_t count_increment = 0;
  std::optional<DaySummary> summary;
};

/// The usual case: every reading is later than the day's newest key, and the summary reaches up to that key.
/// Nothing if that is not so.
std::optional<DayUpdate> extend_day(const Arrival& arrival, std::optional<Instant> newest_key,
                                    const std::optional<DaySummary>& summary);

/// Any case, given all that is stored of the day, oldest first. It also mends a count or a summary that a
/// failed write left short.
DayUpdate rebuild_day(const Arrival& arrival, std::span<const Reading> stored,
                      const std::optional<DaySummary>& summary, std::int64_t count);

}  // namespace pulso::store
