#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <cctz/time_zone.h>

#include "weather/reading.h"

namespace pulso {

using Zone = cctz::time_zone;

/// Both ends are included.
struct Span {
  Instant from;
  Instant to;

  bool contains(Instant time) const { return from <= time && time <= to; }
  bool contains(Span other) const { return from <= other.from && other.to <= to; }
  bool overlaps(Span other) const { return from <= other.to && other.from <= to; }
};

Instant current_time();

/// The day on the zone's clocks, which may have 23 or 25 hours.
Date local_day(Instant time, const Zone& zone);
Instant start_of(Date day, const Zone& zone);
/// Its last millisecond.
Instant end_of(Date day, const Zone& zone);

/// ISO 8601: 2026-11-16T03:00:00.000Z, 2026-11-15T22:00:00-05:00 and 2026-11-15.
std::string format_utc(Instant time);
std::string format_local(Instant time, const Zone& zone);
std::string format_day(Date day);

/// An ISO 8601 date and time from the year 1700 to 9999. One without an offset is on the zone's clocks, and
/// is refused if they showed it twice or never.
std::optional<Instant> parse_instant(std::string_view text, const Zone& zone);
std::optional<Date> parse_day(std::string_view text);

}  // namespace pulso
