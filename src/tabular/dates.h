#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include <cctz/civil_time.h>

/// Dates, clocks and lengths of time. Texts are folded, and stay as they were where nothing is found.
namespace sibila::tabular {

enum class DateOrder : std::uint8_t { kDayFirst, kMonthFirst, kYearFirst };

/// A date as it is written. It may be no day of the calendar.
struct WrittenDate {
  /// From left to right; a month's name is its number.
  std::array<int, 3> parts{};
  /// Set where the spelling settles it: a long year first, or a month by name.
  std::optional<DateOrder> order;
  /// It is then from 1969 to 2068.
  bool has_short_year = false;
  /// What follows the first part.
  char mark = ' ';

  std::optional<cctz::civil_day> day(DateOrder otherwise) const;
  /// Day or month first, if just one of the first two parts is above 12.
  std::optional<DateOrder> order_by_size() const;
};

/// 2024-03-15, 20240315, 3/15/24, "fri, 15 mar 2024", "15 de marzo de 2024".
std::optional<WrittenDate> take_date(std::string_view& text);

/// Takes what stands between a date and its clock, such as T or a comma, if a digit follows.
bool take_gap_before_clock(std::string_view& text);

/// What digits alone mean as a clock.
enum class BareClock : std::uint8_t {
  kNothing,
  /// One or two are an hour; more are HHMM or HHMMSS.
  kHourIfShort,
  /// 30 is half past midnight.
  kHhmm,
};

/// 14:30, 14:30:05.25, 14h30, "2:30 p. m.". Gives the time since midnight, up to that of 24:00.
std::optional<std::chrono::nanoseconds> take_clock(std::string_view& text, BareClock bare);

/// Months and days have no fixed length, so they are counted apart. The three may differ in sign.
struct Interval {
  std::int64_t months = 0;
  std::int64_t days = 0;
  std::int64_t nanoseconds = 0;

  bool operator==(const Interval&) const = default;
};

/// "1 year 2 mons 3 days 04:05:06.5", "100:00:00", "@ 2 hours 1.5 secs ago", "1 day, 2:03:04".
std::optional<Interval> parse_interval(std::string_view text);

}  // namespace sibila::tabular
