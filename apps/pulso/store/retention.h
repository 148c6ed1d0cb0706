#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "weather/summary.h"

namespace pulso::store {

/// How long a reading is kept, counted from its own time. Zero keeps it for ever.
struct Retention {
  std::chrono::days span{30};

  /// Nothing expires on a day that has an import, so that its summary can be made again without the import.
  Retention of_day(const DaySummary& summary) const { return summary.has_import() ? for_ever() : *this; }
  static Retention for_ever() { return {std::chrono::days(0)}; }

  bool keeps(Instant time, Instant now) const { return span.count() == 0 || time + span > now; }

  std::size_t count_expired(std::span<const Reading> readings, Instant now) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(readings, [&](const Reading& one) { return !keeps(one.time, now); }));
  }

  /// Rounded up, since a TTL of 0 means none. A row that is past its time and still there was stored under a
  /// longer retention, and gets none.
  std::int64_t ttl_seconds(Instant time, Instant now) const {
    if (span.count() == 0 || !keeps(time, now)) return 0;
    return std::chrono::ceil<std::chrono::seconds>(time + span - now).count();
  }

  /// Whether some of a day's readings are left only in its summary, given its rows, oldest first. A row that
  /// is missing from the middle of a recent day was a failed write instead.
  template <typename Row>
  bool has_thinned(const DaySummary& summary, const std::vector<Row>& rows, Instant now) const {
    if (rows.empty() || rows.front().time > summary.first) return true;
    return std::ssize(rows) < summary.readings && !keeps(summary.first, now);
  }
};

}  // namespace pulso::store
