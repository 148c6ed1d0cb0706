#include "types/temporal.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <cctz/civil_time.h>
#include <cctz/time_zone.h>

#include "base/text.h"
#include "base/time_zone.h"
#include "types/scalar.h"
#include "types/zone_names.h"

namespace sibila::types {
namespace {

constexpr cctz::civil_day kFirstDay(1970, 1, 1);

/// Reads the fields of a date or a time. After a mismatch it stays failed.
class FieldScanner {
 public:
  explicit FieldScanner(std::string_view text) : rest_(text) {}

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }
  bool digit_follows(char c) const { return rest_.size() > 1 && rest_[0] == c && is_digit(rest_[1]); }

  bool skip(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  void expect(char c) { ok_ = skip(c) && ok_; }

  std::int64_t number(std::size_t least_digits, std::size_t most_digits, std::int64_t greatest) {
    std::size_t size = 0;
    while (size < std::min(most_digits, rest_.size()) && is_digit(rest_[size])) ++size;
    const std::int64_t value = parse_integer<std::int64_t>(rest_.substr(0, size)).value_or(0);
    rest_.remove_prefix(size);
    ok_ = ok_ && size >= least_digits && value <= greatest;
    return value;
  }

  /// The digits after a point, as nanoseconds.
  std::int64_t fraction() {
    const std::size_t before = rest_.size();
    std::int64_t value = number(1, 9, 999'999'999);
    for (std::size_t digits = before - rest_.size(); digits < 9; ++digits) value *= 10;
    return value;
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

int days_in_month(std::int64_t year, std::int64_t month) {
  return (cctz::civil_day(year, month + 1, 1) - 1).day();
}

/// Seconds east of UTC, from Z, +HH, +HHMM or +HH:MM.
std::optional<std::int64_t> parse_offset(std::string_view text) {
  if (text == "Z") return 0;
  FieldScanner scanner(text);
  const bool west = scanner.skip('-');
  if (!west) scanner.expect('+');
  std::int64_t minutes = 60 * scanner.number(2, 2, 18);
  if (scanner.skip(':') || !scanner.rest().empty()) minutes += scanner.number(2, 2, 59);
  if (!scanner.ok() || !scanner.rest().empty() || minutes > 18 * 60) return std::nullopt;
  return 60 * (west ? -minutes : minutes);
}

/// The same from +HH:MM or +HH:MM:SS, as they may stand in the name of a zone.
std::optional<std::int64_t> parse_offset_in_name(std::string_view text) {
  constexpr std::size_t kUpToMinutes = 6;
  if (text.size() < kUpToMinutes || text[3] != ':') return std::nullopt;
  const auto offset = parse_offset(text.substr(0, kUpToMinutes));
  if (!offset || text.size() == kUpToMinutes) return offset;
  FieldScanner scanner(text.substr(kUpToMinutes));
  scanner.expect(':');
  const std::int64_t seconds = scanner.number(2, 2, 59);
  if (!scanner.ok() || !scanner.rest().empty()) return std::nullopt;
  return *offset + (text.starts_with('-') ? -seconds : seconds);
}

std::optional<std::int64_t> named_zone_offset(std::string_view name, cctz::civil_second local) {
  for (const std::string_view prefix : {"UTC", "UT", "GMT", ""}) {
    if (!name.starts_with(prefix)) continue;
    if (name == prefix && !prefix.empty()) return 0;
    if (const auto offset = parse_offset_in_name(name.substr(prefix.size()))) return offset;
  }
  // The system has these files, and Java has no such zones.
  if (name == "Factory" || name == "ROC" || name == "GMT+0" || name == "GMT-0") return std::nullopt;
  const auto zone = find_time_zone(zone_called(name));
  if (!zone) return std::nullopt;
  return (local - cctz::civil_second(kFirstDay)) - zone->lookup(local).pre.time_since_epoch().count();
}

std::optional<std::int64_t> zone_offset(std::string_view text, cctz::civil_second local) {
  if (text.empty()) return 0;
  if (!text.starts_with(' ')) return parse_offset(text);
  if (const auto offset = parse_offset(text.substr(1))) return offset;
  return named_zone_offset(text.substr(1), local);
}

std::optional<std::int64_t> scan_timestamp(std::string_view text) {
  FieldScanner scanner(text);
  scanner.skip('+');
  const std::int64_t year = scanner.number(1, 9, 292'000'000);
  scanner.expect('-');
  const std::int64_t month = scanner.number(1, 2, 12);
  scanner.expect('-');
  const std::int64_t day = scanner.number(1, 2, 31);
  const bool is_padded = text.size() - scanner.rest().size() >= 10;
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;
  if (scanner.digit_follows('T') || scanner.digit_follows(' ')) {
    scanner.expect(scanner.rest().front());
    seconds = 3600 * scanner.number(1, 2, 24);
    scanner.expect(':');
    seconds += 60 * scanner.number(1, 2, 59);
    if (scanner.skip(':')) seconds += scanner.number(1, 2, 59);
    if (scanner.skip('.')) nanoseconds = scanner.fraction();
  } else if (!is_padded) {
    return std::nullopt;
  }
  if (!scanner.ok() || year == 0 || month == 0 || day == 0) return std::nullopt;
  if (seconds * 1'000'000'000 + nanoseconds > kNanosecondsPerDay) return std::nullopt;
  // Java moves a day that the month lacks back to its last.
  const cctz::civil_second local(year, month, std::min<std::int64_t>(day, days_in_month(year, month)), 0, 0,
                                 seconds);
  const auto offset = zone_offset(scanner.rest(), local);
  if (!offset) return std::nullopt;
  return (local - cctz::civil_second(kFirstDay) - *offset) * 1000 + nanoseconds / 1'000'000;
}

}  // namespace

Result<std::int64_t> parse_timestamp(std::string_view text) {
  if (is_whole_number(text)) {
    if (const auto number = parse_integer<std::int64_t>(text)) return *number;
    return invalid("Unable to make long (for date) from: '{}'", text);
  }
  if (const auto milliseconds = scan_timestamp(text)) return *milliseconds;
  return invalid("Unable to parse a date/time from '{}'", text);
}

Result<std::int32_t> parse_date(std::string_view text) {
  if (is_whole_number(text)) {
    if (const auto raw = parse_integer<std::uint32_t>(text))
      return static_cast<std::int32_t>(*raw - kEpochDate);
    return invalid("Unable to make unsigned int (for date) from: '{}'", text);
  }
  FieldScanner scanner(text);
  const bool before_zero = scanner.skip('-');
  const bool has_sign = before_zero || scanner.skip('+');
  const std::int64_t year = (before_zero ? -1 : 1) * scanner.number(4, has_sign ? 9 : 4, 999'999'999);
  scanner.expect('-');
  const std::int64_t month = scanner.number(2, 2, 12);
  scanner.expect('-');
  const std::int64_t day = scanner.number(2, 2, 31);
  if (!scanner.ok() || !scanner.rest().empty() || month == 0 || day == 0 ||
      day > days_in_month(year, month)) {
    return invalid("Unable to coerce '{}' to a formatted date (long)", text);
  }
  const std::int64_t days = cctz::civil_day(year, month, day) - kFirstDay;
  if (std::in_range<std::int32_t>(days)) return static_cast<std::int32_t>(days);
  if (days < 0) return invalid("Input date {} is less than min supported date -5877641-06-23T00:00Z", text);
  return invalid("Input date {} is greater than max supported date +5881580-07-11T00:00Z", text);
}

Result<std::int64_t> parse_time(std::string_view text) {
  if (is_whole_number(text)) {
    const auto number = parse_integer<std::int64_t>(text);
    if (number && *number >= 0 && *number < kNanosecondsPerDay) return *number;
    return invalid("Unable to make long (for time) from: '{}'", text);
  }
  FieldScanner scanner(trim(text));
  std::int64_t seconds = 3600 * scanner.number(1, 9, 23);
  scanner.expect(':');
  seconds += 60 * scanner.number(1, 9, 59);
  scanner.expect(':');
  seconds += scanner.number(1, 9, 59);
  const std::int64_t nanoseconds = scanner.skip('.') ? scanner.fraction() : 0;
  if (!scanner.ok() || !scanner.rest().empty()) {
    return invalid("(TimeType) Unable to coerce '{}' to a formatted time (long)", text);
  }
  return seconds * 1'000'000'000 + nanoseconds;
}

std::string format_timestamp(std::int64_t milliseconds, char separator) {
  const std::string time = format_time(floor_modulo(milliseconds, kMillisecondsPerDay) * 1'000'000);
  std::string date = format_date(floor_divide(milliseconds, kMillisecondsPerDay));
  // As Java prints it: years before the first count up from it, without a sign.
  const auto year = (kFirstDay + floor_divide(milliseconds, kMillisecondsPerDay)).year();
  if (year < 1)
    date = fmt::format("{}{:04}{}", year < -9998 ? "+" : "", 1 - year, date.substr(date.size() - 6));
  return fmt::format("{}{}{}Z", date, separator, time.substr(0, 12));
}

std::string format_date(std::int64_t days) {
  const cctz::civil_day day = kFirstDay + days;
  const std::string_view sign = day.year() < 0 ? "-" : day.year() > 9999 ? "+" : "";
  return fmt::format("{}{:04}-{:02}-{:02}", sign, std::abs(day.year()), day.month(), day.day());
}

std::string format_time(std::int64_t nanoseconds) {
  const std::int64_t seconds = nanoseconds / 1'000'000'000;
  return fmt::format("{:02}:{:02}:{:02}.{:09}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                     nanoseconds % 1'000'000'000);
}

std::int64_t add_months(std::int64_t days, std::int64_t months) {
  const cctz::civil_day day = kFirstDay + days;
  const cctz::civil_month month = cctz::civil_month(day) + months;
  const int day_of_month = std::min(day.day(), days_in_month(month.year(), month.month()));
  return cctz::civil_day(month.year(), month.month(), day_of_month) - kFirstDay;
}

std::int64_t months_since_1970(std::int64_t days) {
  return cctz::civil_month(kFirstDay + days) - cctz::civil_month(kFirstDay);
}

}  // namespace sibila::types
