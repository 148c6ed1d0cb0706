#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "tools/files/spelling.h"
#include "types/temporal.h"

namespace sibila::tools::files {
namespace {

using types::kMillisecondsPerDay;
using types::kNanosecondsPerDay;

constexpr cctz::civil_day kDayZero(1970, 1, 1);
constexpr std::int64_t kFirstDayOfYearOne = cctz::civil_day(1, 1, 1) - kDayZero;
constexpr std::int64_t kFirstDayOfYear10000 = cctz::civil_day(10'000, 1, 1) - kDayZero;

bool is_letter(char c) {
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

template <typename Test>
std::string_view take_while(std::string_view& text, Test test) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, test));
  text.remove_prefix(run.size());
  return run;
}

bool take_one_of(std::string_view& text, std::string_view characters) {
  const bool found = !text.empty() && characters.contains(text[0]);
  if (found) text.remove_prefix(1);
  return found;
}

/// -1 unless it is one to nine digits.
int small_number(std::string_view digits) {
  return digits.size() > 9 ? -1 : parse_integer<int>(digits).value_or(-1);
}

/// The place of the name that starts with these three or more letters, or -1.
int find_name(std::string_view word, std::span<const std::string_view> names) {
  const auto found = std::ranges::find_if(names, [word](std::string_view name) {
    return word.size() >= 3 && equals_ignoring_case(word, name.substr(0, word.size()));
  });
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

int month_number(std::string_view text) {
  constexpr std::array<std::string_view, 24> kMonths = {
      "january",   "february", "march",    "april",    "may",        "june",    "july",      "august",
      "september", "october",  "november", "december", "enero",      "febrero", "marzo",     "abril",
      "mayo",      "junio",    "julio",    "agosto",   "septiembre", "octubre", "noviembre", "diciembre"};
  return is_digit(text[0]) ? small_number(text) : find_name(text, kMonths) % 12 + 1;
}

bool is_filler(std::string_view word) {
  constexpr std::array<std::string_view, 7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                         "friday", "saturday", "sunday"};
  return !word.empty() && !is_digit(word[0]) && (word == "de" || find_name(word, kWeekdays) >= 0);
}

using DayParts = std::array<std::string_view, 3>;

/// The first three numbers or names, none of them empty.
std::optional<DayParts> take_day_parts(std::string_view& text) {
  DayParts parts;
  for (std::string_view& part : parts) {
    do {
      if (text.empty()) return std::nullopt;
      part = take_while(text, is_digit(text[0]) ? is_digit : is_letter);
      if (part.empty()) return std::nullopt;
      if (&part == parts.data() && part.size() == 8 && is_digit(part[0]) && !text.starts_with('-'))
        return DayParts{part.substr(0, 4), part.substr(4, 2), part.substr(6)};
      if (&part != &parts.back() || is_filler(part))
        take_while(text, [](char c) { return c == '-' || c == '/' || c == '.' || c == ',' || c == ' '; });
    } while (is_filler(part));
  }
  return parts;
}

std::optional<DateOrder> order_by_size(const DayParts& parts) {
  const int first = small_number(parts[0]);
  const int second = small_number(parts[1]);
  if (parts[0].size() > 2 || first < 1 || second < 1 || (first > 12) == (second > 12)) return std::nullopt;
  return first > 12 ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

Result<DateOrder> order_of(const DayParts& parts, const Spelling& spelling) {
  if (!is_digit(parts[0][0])) return DateOrder::kMonthFirst;
  if (parts[0].size() > 2) return DateOrder::kYearFirst;
  if (parts[2].size() <= 2 && spelling.date_order == DateOrder::kYearFirst) return DateOrder::kYearFirst;
  if (!is_digit(parts[1][0])) return DateOrder::kDayFirst;
  if (spelling.date_order) return *spelling.date_order;
  if (const auto order = order_by_size(parts)) return *order;
  const bool has_points = *parts[0].end() == '.';
  if (has_points || small_number(parts[0]) == small_number(parts[1])) return DateOrder::kDayFirst;
  return needs_option("could have the day or the month first; give --date-order dmy or --date-order mdy");
}

Result<cctz::civil_day> take_day(std::string_view& text, const Spelling& spelling) {
  const int sign = text.starts_with('-') ? -1 : 1;
  take_one_of(text, "+-");
  const std::optional<DayParts> parts = take_day_parts(text);
  if (!parts) return invalid("is not a date, such as 2024-02-29");
  // cqlsh does not pad the years before 1000.
  const bool is_from_cqlsh = (*parts)[2].size() == 2 && *(*parts)[0].end() == '-' && text.size() == 18 &&
                             text.ends_with("+0000") && !spelling.is_order_given;
  const bool has_short_year =
      !is_from_cqlsh && (*parts)[2].size() <= 2 && ((*parts)[0].size() <= 2 || !is_digit((*parts)[0][0]));
  if (has_short_year && !spelling.is_order_given)
    return needs_option(
        "has a year of two digits; give --date-order dmy, mdy or ymd to read it as 1969 to 2068");
  const DateOrder order = is_from_cqlsh ? DateOrder::kYearFirst : TRY(order_of(*parts, spelling));
  const bool is_year_first = order == DateOrder::kYearFirst;
  int year = small_number((*parts)[is_year_first ? 0 : 2]);
  const int month = month_number((*parts)[order == DateOrder::kMonthFirst ? 0 : 1]);
  const int day = small_number((*parts)[is_year_first ? 2 : order == DateOrder::kDayFirst ? 0 : 1]);
  if (has_short_year && year >= 0) year += year < 69 ? 2000 : 1900;
  const cctz::civil_day found(sign * year, month, day);
  if (year >= 0 && found.month() == month && found.day() == day) return found;
  if (is_year_first || order_by_size(*parts).value_or(order) == order)
    return invalid("is no day of the calendar");
  return needs_option("has its day and month the other way round; if it is right, give --date-order {}",
                      order == DateOrder::kDayFirst ? "mdy" : "dmy");
}

/// 'a' or 'p', from AM, pm or "p. m.".
std::optional<char> take_half_of_day(std::string_view& text) {
  std::string_view rest = text;
  const auto skip_gap = [&] {
    take_while(rest, [](char c) { return c == ' ' || c == '.' || static_cast<unsigned char>(c) >= 0x80; });
  };
  skip_gap();
  const bool is_morning = take_one_of(rest, "aA");
  if (!is_morning && !take_one_of(rest, "pP")) return std::nullopt;
  skip_gap();
  if (!take_one_of(rest, "mM") || (!rest.empty() && is_letter(rest[0]))) return std::nullopt;
  take_one_of(rest, ".");
  text = rest;
  return is_morning ? 'a' : 'p';
}

/// Nanoseconds, up to those of 24:00.
std::optional<std::int64_t> take_clock(std::string_view& text) {
  std::int64_t hour = small_number(take_while(text, is_digit));
  const std::int64_t minute = take_one_of(text, ":") ? small_number(take_while(text, is_digit)) : -1;
  const bool has_seconds = take_one_of(text, ":");
  const std::int64_t second = has_seconds ? small_number(take_while(text, is_digit)) : 0;
  std::int64_t fraction = 0;
  if (has_seconds && take_one_of(text, ".,")) {
    const std::string_view digits = take_while(text, is_digit);
    for (std::size_t i = 0; i < 9; ++i) fraction = fraction * 10 + (i < digits.size() ? digits[i] - '0' : 0);
  }
  if (const std::optional<char> half = take_half_of_day(text)) {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (half == 'p' ? 12 : 0);
  }
  if (std::min({hour, minute, second}) < 0 || hour > 24 || std::max(minute, second) > 59) return std::nullopt;
  const std::int64_t nanoseconds = (hour * 3600 + minute * 60 + second) * 1'000'000'000 + fraction;
  return nanoseconds <= kNanosecondsPerDay ? std::optional(nanoseconds) : std::nullopt;
}

struct LocalTime {
  cctz::civil_day day;
  std::int64_t nanoseconds = 0;
  std::string_view zone;
};

Result<LocalTime> read_local_time(std::string_view text, const Spelling& spelling) {
  LocalTime time{TRY(take_day(text, spelling))};
  std::string_view clock = text;
  if (!take_while(clock, [](char c) { return c == ' ' || c == ',' || c == 'T' || c == 't'; }).empty() &&
      !clock.empty() && is_digit(clock[0])) {
    const std::optional<std::int64_t> nanoseconds = take_clock(clock);
    if (!nanoseconds) return invalid("has no time of day, such as 13:45:00, after its date");
    time.nanoseconds = *nanoseconds;
    text = clock;
  }
  time.zone = trim(text);
  return time;
}

/// Milliseconds east of UTC.
Result<std::int64_t> offset_of(const LocalTime& time, const Spelling& spelling) {
  if (time.zone.empty() ? !spelling.zone : time.zone == "Z" || time.zone == "+0000") return 0;
  const std::int64_t seconds = time.nanoseconds / 1'000'000'000;
  if (time.zone.empty()) {
    const auto found = spelling.zone->lookup(cctz::civil_second(time.day) + seconds);
    if (found.kind != cctz::time_zone::civil_lookup::UNIQUE)
      return invalid("came twice or never in {}, as the clocks changed; add its offset",
                     spelling.zone->name());
    return spelling.zone->lookup(found.pre).offset * 1000;
  }
  const std::int64_t local = (time.day - kDayZero) * kMillisecondsPerDay + seconds * 1000;
  std::string spelled = types::format_timestamp(local);
  spelled.back() = ' ';
  const Result<std::int64_t> instant = types::parse_timestamp(spelled.append(time.zone));
  if (!instant || std::abs(local - *instant) > kMillisecondsPerDay)
    return invalid("ends in no known time zone");
  return local - *instant;
}

bool is_bare_number(std::string_view text) {
  take_one_of(text, "-");
  if (take_while(text, is_digit).empty()) return false;
  if (take_one_of(text, ".")) take_while(text, is_digit);
  return text.empty();
}

bool is_compact_date(std::string_view text) {
  return text.size() == 8 && (text.starts_with("19") || text.starts_with("20")) && !text.contains('.');
}

Result<std::int64_t> milliseconds_in(std::string_view number, const Spelling& spelling) {
  if (!spelling.epoch_unit)
    return needs_option(
        "is a bare number; if it counts from 1970, give its unit with --epoch days, s, ms, us or ns");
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
         TRY(offset_of(time, spelling));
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
    if (time.nanoseconds != 0 || !(time.zone.empty() || time.zone == "Z" || time.zone == "+0000"))
      return invalid("has more than a date, which the column would lose");
    days = time.day - kDayZero;
  }
  if (!std::in_range<std::int32_t>(days)) return invalid("is out of range");
  return static_cast<std::int32_t>(days);
}

Result<std::int64_t> read_time(std::string_view text) {
  const std::optional<std::int64_t> nanoseconds = take_clock(text);
  if (!nanoseconds || !text.empty() || nanoseconds == kNanosecondsPerDay)
    return invalid("is not a time of day, such as 13:45:00");
  return *nanoseconds;
}

std::optional<DateOrder> date_order_shown(std::string_view text) {
  const std::optional<DayParts> parts = take_day_parts(text);
  return parts && (*parts)[2].size() > 2 ? order_by_size(*parts) : std::nullopt;
}

}  // namespace sibila::tools::files
