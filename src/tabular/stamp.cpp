#include "tabular/stamp.h"

#include <cmath>

#include <fmt/format.h>

#include "tabular/numbers.h"
#include "tabular/words.h"
#include "tabular/zones.h"

namespace sibila::tabular {
namespace {

using std::chrono::milliseconds;

bool is_recent(cctz::civil_day day) {
  return day.year() >= 1800 && day.year() <= 2200;
}

std::optional<WrittenDate> take_recent_date(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<WrittenDate> date = take_date(rest);
  for (const DateOrder order : {DateOrder::kDayFirst, DateOrder::kMonthFirst, DateOrder::kYearFirst}) {
    const std::optional<cctz::civil_day> day = date ? date->day(order) : std::nullopt;
    if (!day || !is_recent(*day)) continue;
    text = rest;
    return date;
  }
  return std::nullopt;
}

/// 15032024. It cannot be 20240315's kind, whose fifth and sixth digits are a month and never 19 or 20.
std::optional<WrittenDate> parse_year_last(std::string_view text) {
  if (text.size() != 8 || !std::ranges::all_of(text, is_digit) || !is_among(text.substr(4, 2), "19 20"))
    return std::nullopt;
  const std::string parted = fmt::format("{}/{}/{}", text.substr(0, 2), text.substr(2, 2), text.substr(4));
  text = parted;
  return take_recent_date(text);
}

bool take_clock_into(Stamp& stamp, std::string_view& text, BareClock bare) {
  if (const auto clock = take_clock(text, bare)) stamp.clock = floor<milliseconds>(*clock);
  return stamp.clock.has_value();
}

/// Only an offset may follow a clock.
std::optional<Stamp> end_stamp(Stamp stamp, std::string_view rest) {
  if (trim(rest).empty()) return stamp;
  stamp.offset = parse_offset(trim(rest));
  return stamp.offset ? std::optional(stamp) : std::nullopt;
}

std::optional<Stamp> stamp_after(cctz::civil_day origin, milliseconds elapsed) {
  std::optional<Stamp> stamp = stamp_of(origin + elapsed / std::chrono::days(1));
  stamp->clock = elapsed % std::chrono::days(1);
  return stamp;
}

std::optional<Stamp> stamp_of_count(const Numeral& numeral) {
  // A number that a spreadsheet has rounded to 1.71E+09 has lost its time.
  if (!numeral.exponent.empty()) return std::nullopt;
  const double count = numeral.value(numeral.proven_mark().value_or('.')).value_or(0);
  if (count >= 20000 && count < 80000) {
    auto stamp =
        stamp_after(cctz::civil_day(1899, 12, 30), std::chrono::seconds(std::llround(count * 86400)));
    if (!numeral.proven_mark()) stamp->clock.reset();
    return stamp;
  }
  const double unix_seconds = count < 1e11 ? count : count / 1000;
  if (unix_seconds < 3e8 || unix_seconds > 4e9) return std::nullopt;
  auto stamp = stamp_after(cctz::civil_day(1970, 1, 1), milliseconds(std::llround(unix_seconds * 1000)));
  stamp->offset = std::chrono::seconds(0);
  return stamp;
}

}  // namespace

std::optional<Stamp> stamp_of(cctz::civil_day day) {
  if (!is_recent(day)) return std::nullopt;
  return Stamp{
      .date = WrittenDate{{static_cast<int>(day.year()), day.month(), day.day()}, DateOrder::kYearFirst}};
}

std::optional<Stamp> parse_stamp(std::string_view cell) {
  constexpr std::size_t kLongestStamp = 100;
  if (cell.size() > kLongestStamp) return std::nullopt;
  const std::string folded = fold(cell);
  std::string_view text = folded;
  // Spreadsheets keep a cell as text behind an apostrophe.
  take_prefix(text, "'");
  // A row that was copied from a web page may end in <br>.
  text = text.substr(0, text.find("<br"));
  if (const std::optional<WrittenDate> date = parse_year_last(text)) return Stamp{.date = date};
  const std::optional<Numeral> numeral = parse_numeral(text);
  const bool is_number =
      numeral && numeral->suffix.empty() && numeral->plain(numeral->proven_mark().value_or('.'));
  const bool is_compact = is_number && (text.starts_with("19") || text.starts_with("20")) &&
                          std::min(text.find_first_of(".,"), text.size()) >= 8;
  if (is_number && !is_compact) return stamp_of_count(*numeral);

  Stamp stamp{.date = take_recent_date(text)};
  if (!stamp.date) {
    if (!take_clock_into(stamp, text, BareClock::kNothing)) return std::nullopt;
    take_any_of(text, " ,");
    stamp.date = take_recent_date(text);
    return end_stamp(stamp, text);
  }
  take_any_of(text, ". -:");
  if (text.empty()) return stamp;
  if (!take_gap_before_clock(text) || !take_clock_into(stamp, text, BareClock::kHourIfShort))
    return std::nullopt;
  return end_stamp(stamp, text);
}

std::optional<Stamp> parse_clock(std::string_view cell, BareClock bare) {
  const std::string folded = fold(cell);
  std::string_view text = folded;
  Stamp stamp;
  return take_clock_into(stamp, text, bare) ? end_stamp(stamp, text) : std::nullopt;
}

}  // namespace sibila::tabular
