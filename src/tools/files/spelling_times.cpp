#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tabular/words.h"
#include "tabular/zones.h"
#include "tools/files/spelling.h"
#include "types/temporal.h"

namespace sibila::tools::files {
namespace {

using types::kMillisecondsPerDay;
using types::kNanosecondsPerDay;

constexpr cctz::civil_day kDayZero(1970, 1, 1);
constexpr std::int64_t kFirstDayOfYearOne = cctz::civil_day(1, 1, 1) - kDayZero;
constexpr std::int64_t kFirstDayOfYear10000 = cctz::civil_day(10'000, 1, 1) - kDayZero;

Result<DateOrder> order_of(const tabular::WrittenDate& date, const Spelling& spelling) {
  if (date.order) return *date.order;
  if (spelling.date_order) return *spelling.date_order;
  if (const auto order = date.order_by_size()) return *order;
  if (date.mark == '.' || date.parts[0] == date.parts[1]) return DateOrder::kDayFirst;
  return needs_option("could have the day or the month first; give --date-order dmy or --date-order mdy");
}

Result<cctz::civil_day> take_day(std::string_view& text, const Spelling& spelling) {
  const bool is_before_zero = tabular::take_prefix(text, "-");
  if (!is_before_zero) tabular::take_prefix(text, "+");
  std::optional<tabular::WrittenDate> date = tabular::take_date(text);
  if (!date) return invalid("is not a date, such as 2024-02-29");
  if (date->has_short_year && !spelling.is_order_given) {
    // cqlsh does not pad the years before 1000.
    const bool is_from_cqlsh =
        !date->order && date->mark == '-' && text.size() == 18 && text.ends_with("+0000");
    if (!is_from_cqlsh)
      return needs_option(
          "has a year of two digits; give --date-order dmy, mdy or ymd to read it as 1969 to 2068");
    date = tabular::WrittenDate{date->parts, DateOrder::kYearFirst};
  }
  // As in 24-Feb-29.
  if (date->has_short_year && date->order == DateOrder::kDayFirst &&
      spelling.date_order == DateOrder::kYearFirst)
    date->order = DateOrder::kYearFirst;
  const DateOrder order = TRY(order_of(*date, spelling));
  if (is_before_zero) date->parts[order == DateOrder::kYearFirst ? 0 : 2] *= -1;
  if (const std::optional<cctz::civil_day> day = date->day(order)) return *day;
  if (order == DateOrder::kYearFirst || date->order_by_size().value_or(order) == order)
    return invalid("is no day of the calendar");
  return needs_option("has its day and month the other way round; if it is right, give --date-order {}",
                      order == DateOrder::kDayFirst ? "mdy" : "dmy");
}

struct LocalTime {
  cctz::civil_day day;
  std::int64_t nanoseconds = 0;
  /// Folded.
  std::string zone;

  cctz::civil_second second() const { return cctz::civil_second(day) + nanoseconds / 1'000'000'000; }
};

Result<LocalTime> read_local_time(std::string_view cell, const Spelling& spelling) {
  const std::string folded = tabular::fold(cell);
  std::string_view text = folded;
  LocalTime time{TRY(take_day(text, spelling))};
  if (tabular::take_gap_before_clock(text)) {
    const auto clock = tabular::take_clock(text, tabular::BareClock::kNothing);
    if (!clock) return invalid("has no time of day, such as 13:45:00, after its date");
    time.nanoseconds = clock->count();
  }
  time.zone = trim(text);
  return time;
}

/// An abbreviation with several meanings has that of --time-zone, if that zone uses it then, or else that of
/// CQL.
std::optional<std::int64_t> offset_of_shared_abbreviation(const LocalTime& time, const Spelling& spelling) {
  if (spelling.zone) {
    const auto found = spelling.zone->lookup(time.second());
    for (const auto instant : {found.pre, found.post}) {
      const auto local = spelling.zone->lookup(instant);
      if (equals_ignoring_case(local.abbr, time.zone)) return local.offset;
    }
  }
  constexpr auto kHoursEast =
      std::to_array<std::pair<std::string_view, int>>({{"cst", -6}, {"cdt", -5}, {"bst", 1}});
  const auto* known = std::ranges::find(kHoursEast, time.zone, &std::pair<std::string_view, int>::first);
  return known == kHoursEast.end() ? std::nullopt : std::optional<std::int64_t>(known->second * 3600);
}

/// Seconds east of UTC.
Result<std::int64_t> offset_of(const LocalTime& time, const Spelling& spelling) {
  if (time.zone.empty() && !spelling.zone) return 0;
  if (const auto offset = tabular::parse_offset(time.zone)) return offset->count();
  if (const auto offset = offset_of_shared_abbreviation(time, spelling)) return *offset;
  const std::optional<cctz::time_zone> zone =
      time.zone.empty() ? spelling.zone : tabular::parse_zone(time.zone);
  if (!zone) return invalid("ends in no known time zone");
  const auto found = zone->lookup(time.second());
  if (found.kind != cctz::time_zone::civil_lookup::UNIQUE)
    return invalid("came twice or never in {}, as the clocks changed; add its offset", zone->name());
  return zone->lookup(found.pre).offset;
}

bool is_bare_number(std::string_view text) {
  tabular::take_prefix(text, "-");
  if (tabular::take_digits(text).empty()) return false;
  if (tabular::take_prefix(text, ".")) tabular::take_digits(text);
  return text.empty();
}

bool is_compact_date(std::string_view text) {
  return text.size() == 8 && (text.starts_with("19") || text.starts_with("20")) && !text.contains('.');
}

Result<std::int64_t> milliseconds_in(std::string_view number, const Spelling& spelling) {
  if (!spelling.epoch_unit)
    return needs_option(
        "is a bare number; if it counts from 1970, give its unit with --epoch days, s, ms, us or ns. A "
        "spreadsheet counts "
        "from 1900: give the column a date's format there");
  const long double count = std::strtold(std::string(number).c_str(), nullptr);
  const long double milliseconds = std::floor(count * (*spelling.epoch_unit / 1e6L) + 1e-4L);
  if (std::abs(milliseconds) >= 0x1p63L) return invalid("is out of range");
  return static_cast<std::int64_t>(milliseconds);
}

}  // namespace

bool is_remote_timestamp(std::int64_t milliseconds) {
  const std::int64_t day = types::floor_divide(milliseconds, kMillisecondsPerDay);
  const auto is_recent_in = [&](std::int64_t parts) {
    return milliseconds / parts >= 1'000'000'000'000 && milliseconds / parts < 5'000'000'000'000;
  };
  return day < kFirstDayOfYearOne ||
         (day >= kFirstDayOfYear10000 && !is_recent_in(1000) && !is_recent_in(1'000'000));
}

Result<std::int64_t> read_timestamp(std::string_view text, const Spelling& spelling) {
  if (is_bare_number(text) && (spelling.epoch_unit || !is_compact_date(text))) {
    // In milliseconds these are 1973 to 2286; in any other unit, nothing likely.
    const std::int64_t number = parse_integer<std::int64_t>(text).value_or(0);
    const bool is_recent = number >= 100'000'000'000 && number < 10'000'000'000'000;
    if (!spelling.epoch_unit && (is_recent || is_remote_timestamp(number))) return number;
    return milliseconds_in(text, spelling);
  }
  const LocalTime time = TRY(read_local_time(text, spelling));
  if (std::abs(time.day.year()) > 292'000'000) return invalid("is out of range");
  return (time.day - kDayZero) * kMillisecondsPerDay + time.nanoseconds / 1'000'000 -
         1000 * TRY(offset_of(time, spelling));
}

Result<std::int32_t> read_date(std::string_view text, const Spelling& spelling) {
  std::int64_t days = 0;
  if (is_bare_number(text) && (spelling.epoch_unit || !is_compact_date(text))) {
    // cqlsh writes the days outside the years 1 to 9999 as numbers.
    days = parse_integer<std::int64_t>(text).value_or(0);
    const bool is_remote = days < kFirstDayOfYearOne || (days >= kFirstDayOfYear10000 && days < 10'000'000);
    if (spelling.epoch_unit || !is_remote)
      days = types::floor_divide(TRY(milliseconds_in(text, spelling)), kMillisecondsPerDay);
  } else {
    const LocalTime time = TRY(read_local_time(text, spelling));
    if (time.nanoseconds != 0 || !(time.zone.empty() || time.zone == "z" || time.zone == "+0000"))
      return invalid("has more than a date, which the column would lose");
    days = time.day - kDayZero;
  }
  if (!std::in_range<std::int32_t>(days)) return invalid("is out of range");
  return static_cast<std::int32_t>(days);
}

Result<std::int64_t> read_time(std::string_view text) {
  const std::string folded = tabular::fold(text);
  std::string_view rest = folded;
  const auto clock = tabular::take_clock(rest, tabular::BareClock::kNothing);
  if (!clock || !rest.empty() || clock->count() == kNanosecondsPerDay)
    return invalid("is not a time of day, such as 13:45:00");
  return clock->count();
}

Result<types::Duration> read_duration(std::string_view text) {
  if (const Result<types::Duration> literal = types::parse_duration(text)) return literal;
  const std::optional<tabular::Interval> interval = tabular::parse_interval(tabular::fold(text));
  if (!interval) return invalid("is no duration, such as 1d2h30m or 1 day 02:30:00");
  const auto [least, most] = std::minmax({interval->months, interval->days, interval->nanoseconds});
  if (least < 0 && most > 0) return invalid("has parts of both signs, which a duration cannot hold");
  if (!std::in_range<std::int32_t>(interval->months) || !std::in_range<std::int32_t>(interval->days))
    return invalid("is out of range");
  return types::Duration{static_cast<std::int32_t>(interval->months),
                         static_cast<std::int32_t>(interval->days), interval->nanoseconds};
}

std::optional<DateOrder> date_order_shown(std::string_view text) {
  const std::string folded = tabular::fold(text);
  std::string_view rest = folded;
  const std::optional<tabular::WrittenDate> date = tabular::take_date(rest);
  return date && !date->has_short_year ? date->order_by_size() : std::nullopt;
}

}  // namespace sibila::tools::files
