#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"

/// Timestamps (milliseconds since 1970), dates (days since 1970) and times (nanoseconds since midnight),
/// to and from the spellings that Cassandra takes. The calendar is the proleptic Gregorian one.
namespace sibila::types {

inline constexpr std::int64_t kMillisecondsPerDay = 86'400'000;
inline constexpr std::int64_t kNanosecondsPerDay = kMillisecondsPerDay * 1'000'000;

constexpr std::int64_t floor_divide(std::int64_t a, std::int64_t b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

constexpr std::int64_t floor_modulo(std::int64_t a, std::int64_t b) {
  return a % b + (a % b < 0 ? b : 0);
}

/// Without a zone, the time is in UTC. An abbreviation means what it does to Cassandra: see zone_called().
Result<std::int64_t> parse_timestamp(std::string_view text);
Result<std::int32_t> parse_date(std::string_view text);
Result<std::int64_t> parse_time(std::string_view text);

/// As 2021-03-04T05:06:07.000Z, with `separator` for the T.
std::string format_timestamp(std::int64_t milliseconds, char separator = 'T');
std::string format_date(std::int64_t days);
std::string format_time(std::int64_t nanoseconds);

/// The same day of the month, or the last one of a shorter month.
std::int64_t add_months(std::int64_t days, std::int64_t months);
/// Whole months from January 1970 to the month of that day.
std::int64_t months_since_1970(std::int64_t days);

}  // namespace sibila::types
