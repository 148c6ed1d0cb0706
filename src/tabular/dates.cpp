#include "tabular/dates.h"

#include <utility>

#include "tabular/words.h"

namespace sibila::tabular {
namespace {

constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

/// In English, Spanish, Portuguese, German, French, Italian and Dutch.
constexpr std::array<std::string_view, 12> kMonthNames{
    " january enero janeiro januari janvier gennaio",
    " february febrero fevereiro februari fevrier febbraio",
    " march marzo marco maerz mrz mars maart mrt",
    " april abril avril aprile",
    " may mayo maio maggio mei",
    " june junio junho juin giugno",
    " july julio julho juillet luglio",
    " augustus agosto aout",
    " september septiembre setiembre setembro septembre settembre",
    " october octubre outubro oktober octobre ottobre",
    " november noviembre novembro novembre",
    " december diciembre dezembro dezember decembre dicembre"};

constexpr std::string_view kDateFillers =
    "de del of st nd rd th mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat "
    "saturday sun sunday lunes martes miercoles jueves viernes sabado domingo";

/// -1 unless it is one to nine digits.
int small_number(std::string_view digits) {
  return digits.size() > 9 ? -1 : parse_integer<int>(digits).value_or(-1);
}

/// Of the only month whose name starts with these three or more letters; or -1.
int month_number(std::string_view word) {
  const std::string start = " " + std::string(word);
  const auto fits = [&](std::string_view names) { return names.contains(start); };
  if (word.size() < 3 || std::ranges::count_if(kMonthNames, fits) != 1) return -1;
  return static_cast<int>(std::ranges::find_if(kMonthNames, fits) - kMonthNames.begin()) + 1;
}

/// The next number or name, past any weekday and the like.
std::string_view take_date_part(std::string_view& text, bool is_first) {
  constexpr std::string_view kMarks = "-/., _";
  if (!is_first) take_any_of(text, kMarks);
  while (take_word(text, kDateFillers)) take_any_of(text, kMarks);
  return text.empty() || is_digit(text[0]) ? take_digits(text) : take_while(text, is_letter);
}

/// 20240315, which HH, HHMM or HHMMSS may follow. Before a dash, the digits are a year.
std::optional<WrittenDate> take_compact_date(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view digits = take_digits(rest);
  if (digits.size() < 8 || digits.size() % 2 != 0 || (digits.size() == 8 && rest.starts_with('-')))
    return std::nullopt;
  text.remove_prefix(8);
  return WrittenDate{{small_number(digits.substr(0, 4)), small_number(digits.substr(4, 2)),
                      small_number(digits.substr(6, 2))},
                     DateOrder::kYearFirst};
}

/// The digits after a decimal mark, as nanoseconds.
std::int64_t take_fraction(std::string_view& text) {
  if (text.size() < 2 || !is_digit(text[1]) || (!take_prefix(text, ".") && !take_prefix(text, ","))) return 0;
  const std::string_view digits = take_digits(text);
  std::int64_t fraction = 0;
  for (std::size_t i = 0; i < 9; ++i) fraction = fraction * 10 + (i < digits.size() ? digits[i] - '0' : 0);
  return fraction;
}

/// Takes AM or PM, and gives the hours that it adds.
std::optional<int> take_half_of_day(std::string_view& text) {
  for (const std::string_view ending : {". m.", ".m.", ". m", ".m", " m", "m.", "m", ""}) {
    std::string_view rest = trim(text);
    const bool is_morning = take_prefix(rest, "a");
    if (!is_morning && !take_prefix(rest, "p")) break;
    if (!take_prefix(rest, ending) || (!rest.empty() && is_letter(rest[0]))) continue;
    text = rest;
    return is_morning ? 0 : 12;
  }
  return std::nullopt;
}

struct ClockParts {
  std::int64_t hour = 0;
  std::int64_t minute = 0;
  std::int64_t second = 0;
  std::int64_t fraction = 0;

  bool is_valid() const { return std::min({hour, minute, second}) >= 0 && std::max(minute, second) < 60; }
  std::int64_t seconds() const { return hour * 3600 + minute * 60 + second; }
};

/// `text` is what follows the hour and its mark.
ClockParts take_minutes(std::string_view& text, std::int64_t hour) {
  ClockParts clock{hour, small_number(take_digits(text))};
  if (take_prefix(text, ":")) {
    clock.second = small_number(take_digits(text));
    clock.fraction = take_fraction(text);
  }
  return clock;
}

ClockParts split_bare_clock(std::string_view digits, BareClock bare) {
  const int number = digits.size() > 6 ? -1 : small_number(digits);
  if (digits.size() > 4) return {number / 10'000, number / 100 % 100, number % 100};
  if (digits.size() > 2 || bare == BareClock::kHhmm) return {number / 100, number % 100};
  return {number};
}

/// Adds `count` times `size`; false if that overflows.
bool add_times(std::int64_t& sum, std::int64_t count, std::int64_t size) {
  std::int64_t product = 0;
  return !__builtin_mul_overflow(count, size, &product) && !__builtin_add_overflow(sum, product, &sum);
}

/// One number with its unit, or hours, minutes and seconds between colons.
bool take_interval_part(std::string_view& text, int sign, Interval& sum) {
  struct Unit {
    std::string_view names;
    std::int64_t Interval::* part;
    std::int64_t size;
  };
  static constexpr auto kUnits = std::to_array<Unit>({
      {"year years", &Interval::months, 12},
      {"mon mons month months", &Interval::months, 1},
      {"week weeks", &Interval::days, 7},
      {"day days", &Interval::days, 1},
      {"hour hours", &Interval::nanoseconds, 3600 * kNanosecondsPerSecond},
      {"min mins minute minutes", &Interval::nanoseconds, 60 * kNanosecondsPerSecond},
      {"sec secs second seconds", &Interval::nanoseconds, kNanosecondsPerSecond},
  });
  if (take_prefix(text, "-")) {
    sign = -sign;
  } else {
    take_prefix(text, "+");
  }
  const std::int64_t count = small_number(take_digits(text));
  if (count < 0) return false;
  if (take_prefix(text, ":")) {
    // 15:00 could be hours or minutes.
    if (text.size() < 3 || text[2] != ':') return false;
    const ClockParts clock = take_minutes(text, count);
    return clock.is_valid() && add_times(sum.nanoseconds, sign * clock.seconds(), kNanosecondsPerSecond) &&
           add_times(sum.nanoseconds, sign, clock.fraction);
  }
  const std::int64_t fraction = take_fraction(text);
  text = trim(text);
  const auto* unit =
      std::ranges::find_if(kUnits, [&](const Unit& one) { return take_word(text, one.names); });
  if (unit == kUnits.end() || (fraction != 0 && unit->part != &Interval::nanoseconds)) return false;
  return add_times(sum.*unit->part, sign * count, unit->size) &&
         add_times(sum.nanoseconds, sign * fraction, unit->size / kNanosecondsPerSecond);
}

}  // namespace

std::optional<cctz::civil_day> WrittenDate::day(DateOrder otherwise) const {
  auto [year, month, number] = parts;
  if (order.value_or(otherwise) != DateOrder::kYearFirst) std::swap(year, number);
  if (order.value_or(otherwise) == DateOrder::kMonthFirst) std::swap(month, number);
  if (has_short_year) year += year < 69 ? 2000 : 1900;
  const cctz::civil_day found(year, month, number);
  return found.month() == month && found.day() == number ? std::optional(found) : std::nullopt;
}

std::optional<DateOrder> WrittenDate::order_by_size() const {
  if (order || parts[0] < 1 || parts[1] < 1 || (parts[0] > 12) == (parts[1] > 12)) return std::nullopt;
  return parts[0] > 12 ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
}

std::optional<WrittenDate> take_date(std::string_view& text) {
  if (const std::optional<WrittenDate> compact = take_compact_date(text)) return compact;
  std::string_view rest = text;
  WrittenDate date;
  std::array<std::string_view, 3> words;
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = take_date_part(rest, i == 0);
    if (words[i].empty()) return std::nullopt;
    if (i == 0 && !rest.empty()) date.mark = rest[0];
    const bool is_name = !is_digit(words[i][0]);
    if (is_name && (i == 2 || date.order)) return std::nullopt;
    if (is_name) date.order = i == 0 ? DateOrder::kMonthFirst : DateOrder::kDayFirst;
    date.parts[i] = is_name ? month_number(words[i]) : small_number(words[i]);
    if (date.parts[i] < 0) return std::nullopt;
  }
  // In "15 mar 09:30" there is no year.
  if (rest.starts_with(':') && words[0].size() != 4 && words[2].size() != 4) return std::nullopt;
  if (is_digit(words[0][0]) && words[0].size() > 2) date.order = DateOrder::kYearFirst;
  date.has_short_year = date.order != DateOrder::kYearFirst && words[2].size() <= 2;
  text = rest;
  return date;
}

bool take_gap_before_clock(std::string_view& text) {
  std::string_view rest = text;
  do take_any_of(rest, " ,_");
  while (take_word(rest, "t at um a las as"));
  if (rest.empty() || !is_digit(rest[0])) return false;
  text = rest;
  return true;
}

std::optional<std::chrono::nanoseconds> take_clock(std::string_view& text, BareClock bare) {
  std::string_view rest = text;
  const std::string_view digits = take_digits(rest);
  const bool has_minutes =
      take_prefix(rest, ":") || (rest.size() > 2 && is_digit(rest[1]) && take_prefix(rest, "h"));
  ClockParts clock = has_minutes ? take_minutes(rest, small_number(digits)) : split_bare_clock(digits, bare);
  // A program that holds a column as floats writes 14.0.
  if (!has_minutes && rest == ".0") rest = {};
  const std::optional<int> added = take_half_of_day(rest);
  if (!clock.is_valid() || clock.hour > (added ? 12 : 24)) return std::nullopt;
  if (!has_minutes && !added && bare == BareClock::kNothing) return std::nullopt;
  if (added) clock.hour = clock.hour % 12 + *added;
  if (std::string_view after = trim(rest); take_word(after, "h hrs uhr")) rest = after;
  const std::chrono::nanoseconds time(clock.seconds() * kNanosecondsPerSecond + clock.fraction);
  if (time > std::chrono::days(1)) return std::nullopt;
  text = rest;
  return time;
}

std::optional<Interval> parse_interval(std::string_view text) {
  take_prefix(text, "@ ");
  const bool is_past = text.ends_with(" ago");
  if (is_past) text.remove_suffix(4);
  Interval sum;
  if (text == "0") return sum;
  do {
    if (!take_interval_part(text, is_past ? -1 : 1, sum)) return std::nullopt;
  } while (!take_any_of(text, " ,").empty());
  return text.empty() ? std::optional(sum) : std::nullopt;
}

}  // namespace sibila::tabular
