#include "exports/stamp.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "exports/letters.h"
#include "exports/number.h"

namespace pulso::exports {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;
using std::chrono::minutes;
using std::chrono::seconds;

constexpr std::array<std::string_view, 12> kMonthNames{"jan january ene enero janeiro januar",
                                                       "feb february febrero fev fevereiro februar",
                                                       "mar march marzo marco marz maerz mrz",
                                                       "apr april abr abril",
                                                       "may mayo mai maio",
                                                       "jun june junio junho juni",
                                                       "jul july julio julho juli",
                                                       "aug august ago agosto",
                                                       "sep sept september septiembre set setiembre setembro",
                                                       "oct october octubre out outubro okt oktober",
                                                       "nov november noviembre novembro",
                                                       "dec december dic diciembre dez dezembro dezember"};

/// Only the abbreviations that have one meaning: CST, IST and BST have several.
constexpr auto kAbbreviations = std::to_array<std::pair<std::string_view, int>>({{"z utc gmt wet", 0},
                                                                                 {"cet mez west", 1},
                                                                                 {"cest mesz eet", 2},
                                                                                 {"eest", 3},
                                                                                 {"brt art", -3},
                                                                                 {"edt bot", -4},
                                                                                 {"est pet cot", -5},
                                                                                 {"mdt", -6},
                                                                                 {"mst pdt", -7},
                                                                                 {"pst", -8}});

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, sibila::is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Too large to be any part of a time if it is no number.
int part_value(std::string_view digits) {
  return sibila::parse_integer<std::int16_t>(digits).value_or(9999);
}

std::optional<WrittenDate> parse_date(std::string_view text) {
  std::vector<std::string_view> numbers;
  int month = 0;
  for (const std::string_view word : split_words(text)) {
    const auto name = std::ranges::find_if(kMonthNames, [&](auto list) { return is_among(word, list); });
    if (sibila::is_digit(word[0])) {
      numbers.push_back(word);
    } else if (name != kMonthNames.end()) {
      month = static_cast<int>(name - kMonthNames.begin()) + 1;
    } else if (!is_among(word, "t de del at um st nd rd th mon tue wed thu fri sat sun")) {
      return std::nullopt;
    }
  }
  if (month == 0 && numbers.size() == 1 && numbers[0].size() == 8)
    numbers = {numbers[0].substr(0, 4), numbers[0].substr(4, 2), numbers[0].substr(6)};
  if (numbers.size() != (month == 0 ? 3 : 2)) return std::nullopt;
  const bool is_year_first = numbers[0].size() == 4;
  if (!is_year_first && numbers.back().size() != 2 && numbers.back().size() != 4) return std::nullopt;
  WrittenDate date{.parts = {part_value(numbers[0]), month == 0 ? part_value(numbers[1]) : month,
                             part_value(numbers.back())},
                   .is_dotted = text.contains('.')};
  if (is_year_first || month != 0) date.order = is_year_first ? DateOrder::kYmd : DateOrder::kDmy;
  if (!date.day(DateOrder::kDmy) && !date.day(DateOrder::kMdy) && !date.day(DateOrder::kYmd))
    return std::nullopt;
  return date;
}

/// Takes AM or PM, and gives the hours that it adds.
std::optional<int> take_half_day(std::string_view& text) {
  for (const std::string_view ending : {". m.", ".m.", "m", ""}) {
    std::string_view rest = text;
    if (!(take_prefix(rest, "a") || take_prefix(rest, "p")) || !take_prefix(rest, ending)) continue;
    if (!rest.empty() && is_letter(rest[0])) continue;
    const int added = text[0] == 'p' ? 12 : 0;
    text = sibila::trim(rest);
    return added;
  }
  return std::nullopt;
}

std::optional<Stamp> parse_folded_clock(std::string_view text, bool is_hhmm) {
  std::string_view digits = take_digits(text);
  if (digits.empty() || digits.size() > 6) return std::nullopt;
  int hour = part_value(digits);
  int minute = 0;
  int second = 0;
  int millisecond = 0;
  if (digits.size() > 4) {
    second = part_value(digits.substr(digits.size() - 2));
    digits.remove_suffix(2);
  }
  if (digits.size() > 2 || (is_hhmm && !text.starts_with(':'))) {
    hour = part_value(digits) / 100;
    minute = part_value(digits) % 100;
  } else if (take_prefix(text, ":") ||
             (text.size() > 2 && sibila::is_digit(text[1]) && take_prefix(text, "h"))) {
    minute = part_value(take_digits(text));
    if (take_prefix(text, ":")) second = part_value(take_digits(text));
    if (take_prefix(text, ".") || take_prefix(text, ","))
      millisecond = part_value(std::string(take_digits(text)).append("000").substr(0, 3));
  } else {
    take_prefix(text, ".0");
  }
  text = sibila::trim(text);
  if (const auto added = take_half_day(text)) {
    if (hour > 12) return std::nullopt;
    hour = hour % 12 + *added;
  }
  if (take_prefix(text, "uhr") || take_prefix(text, "hrs") || take_prefix(text, "h"))
    text = sibila::trim(text);
  Stamp stamp{.clock = hours(hour) + minutes(minute) + seconds(second) + milliseconds(millisecond)};
  if (minute > 59 || second > 59 || *stamp.clock > hours(24)) return std::nullopt;
  if (text.empty()) return stamp;
  stamp.offset = parse_offset(text);
  return stamp.offset ? std::optional(stamp) : std::nullopt;
}

Stamp stamp_after(cctz::civil_day origin, milliseconds elapsed) {
  const cctz::civil_day day = origin + elapsed / hours(24);
  return {.date = WrittenDate{{static_cast<int>(day.year()), day.month(), day.day()}, DateOrder::kYmd},
          .clock = elapsed % hours(24)};
}

std::optional<Stamp> parse_count(std::string_view text) {
  const auto numeral = parse_numeral(text);
  // A number that a spreadsheet has rounded to 1.71E+09 has lost its time.
  if (!numeral || !numeral->suffix.empty() || !numeral->exponent.empty()) return std::nullopt;
  const double count = numeral->value(numeral->proven_mark() == ',' ? ',' : '.').value_or(0);
  if (count >= 20000 && count < 80000) {
    Stamp stamp = stamp_after(cctz::civil_day(1899, 12, 30), seconds(std::llround(count * 86400)));
    if (numeral->proven_mark() == 0) stamp.clock.reset();
    return stamp;
  }
  const double unix_seconds = count < 1e11 ? count : count / 1000;
  if (unix_seconds < 3e8 || unix_seconds > 4e9) return std::nullopt;
  Stamp stamp = stamp_after(cctz::civil_day(1970, 1, 1), milliseconds(std::llround(unix_seconds * 1000)));
  stamp.offset = seconds(0);
  return stamp;
}

std::optional<Stamp> date_and_clock(std::string_view date, std::string_view clock) {
  std::optional<Stamp> stamp = clock.empty() ? Stamp{} : parse_folded_clock(clock, false);
  if (!stamp || (date.empty() && stamp->clock)) return stamp;
  stamp->date = parse_date(date);
  return stamp->date ? stamp : std::nullopt;
}

}  // namespace

std::optional<cctz::civil_day> WrittenDate::day(DateOrder otherwise) const {
  auto [year, month, number] = parts;
  if (order.value_or(otherwise) != DateOrder::kYmd) std::swap(year, number);
  if (order.value_or(otherwise) == DateOrder::kMdy) std::swap(month, number);
  if (year < 100) year += year < 70 ? 2000 : 1900;
  const cctz::civil_day result(year, month, number);
  if (year < 1800 || year > 2200 || result.month() != month || result.day() != number) return std::nullopt;
  return result;
}

std::optional<Stamp> parse_stamp(std::string_view cell) {
  constexpr std::size_t kLongestStamp = 100;
  if (cell.size() > kLongestStamp) return std::nullopt;
  const std::string folded = fold(cell);
  const std::string_view text = folded;
  std::string_view rest = text;
  const std::size_t digits = take_digits(rest).size();
  if (digits >= 8 && digits % 2 == 0 && (text.starts_with("19") || text.starts_with("20"))) {
    const std::size_t clock = std::min(text.find_first_not_of("t _", 8), text.size());
    return date_and_clock(text.substr(0, 8), text.substr(clock));
  }
  if (const auto counted = parse_count(text)) return counted;
  std::size_t clock = text.find(':');
  if (clock != std::string_view::npos) {
    while (clock > 0 && sibila::is_digit(text[clock - 1])) --clock;
    return date_and_clock(text.substr(0, clock), text.substr(clock));
  }
  if (const auto date = date_and_clock(text, "")) return date;
  clock = text.find_first_of(" t");
  if (clock == std::string_view::npos || clock == 0) return std::nullopt;
  return date_and_clock(text.substr(0, clock), sibila::trim(text.substr(clock + 1)));
}

std::optional<Stamp> parse_clock(std::string_view cell, bool is_hhmm) {
  return parse_folded_clock(fold(cell), is_hhmm);
}

std::optional<seconds> parse_offset(std::string_view folded) {
  for (const auto& [names, east] : kAbbreviations) {
    if (is_among(folded, names)) return hours(east);
  }
  if (take_prefix(folded, "utc") || take_prefix(folded, "gmt")) folded = sibila::trim(folded);
  const bool is_west = take_prefix(folded, "-");
  if (!is_west && !take_prefix(folded, "+")) return std::nullopt;
  folded = sibila::trim(folded);
  const std::string_view digits = take_digits(folded);
  const int hour = digits.size() > 2 ? part_value(digits) / 100 : part_value(digits);
  const int minute = digits.size() > 2          ? part_value(digits) % 100
                     : take_prefix(folded, ":") ? part_value(take_digits(folded))
                                                : 0;
  // The zone's name may follow its offset.
  const bool is_ended = folded.empty() || std::string_view(" [(").contains(folded[0]);
  if (hour > 14 || minute > 59 || !is_ended) return std::nullopt;
  return (hours(hour) + minutes(minute)) * (is_west ? -1 : 1);
}

}  // namespace pulso::exports
