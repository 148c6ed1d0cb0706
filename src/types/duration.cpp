#include "types/duration.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>

#include "base/text.h"
#include "types/vint.h"

namespace sibila::types {
namespace {

enum Part { kMonthsPart, kDaysPart, kNanosPart };

struct Unit {
  std::string_view symbol;
  std::string_view name;
  Part part;
  std::int64_t size;
};

/// In the order that a literal must give them.
constexpr std::array<Unit, 10> kUnits = {{
    {"y", "years", kMonthsPart, 12},
    {"mo", "months", kMonthsPart, 1},
    {"w", "weeks", kDaysPart, 7},
    {"d", "days", kDaysPart, 1},
    {"h", "hours", kNanosPart, 3'600'000'000'000},
    {"m", "minutes", kNanosPart, 60'000'000'000},
    {"s", "seconds", kNanosPart, 1'000'000'000},
    {"ms", "milliseconds", kNanosPart, 1'000'000},
    {"us", "microseconds", kNanosPart, 1'000},
    {"ns", "nanoseconds", kNanosPart, 1},
}};

const Unit* find_unit(std::string_view symbol) {
  const auto* found = std::ranges::find(kUnits, symbol == "µs" ? "us" : symbol, &Unit::symbol);
  return found == kUnits.end() ? nullptr : found;
}

class DurationSum {
 public:
  Result<> add(const Unit& unit, std::string_view digits) {
    if (last_ == &unit) return invalid("Invalid duration. The {} are specified multiple times", unit.name);
    if (last_ != nullptr && last_ > &unit) {
      return invalid("Invalid duration. The {} should be after {}", last_->name, unit.name);
    }
    last_ = &unit;
    constexpr std::array<std::string_view, 3> kPartNames = {"months", "days", "nanoseconds"};
    const std::int64_t limit = unit.part == kNanosPart ? std::numeric_limits<std::int64_t>::max()
                                                       : std::numeric_limits<std::int32_t>::max();
    const auto count = parse_integer<std::int64_t>(digits);
    if (!count || *count > (limit - parts_[unit.part]) / unit.size) {
      return invalid("Invalid duration. The total number of {} must be less or equal to {}",
                     kPartNames[unit.part], limit);
    }
    parts_[unit.part] += *count * unit.size;
    return {};
  }

  Duration total(int sign) const {
    return {static_cast<std::int32_t>(sign * parts_[kMonthsPart]),
            static_cast<std::int32_t>(sign * parts_[kDaysPart]), sign * parts_[kNanosPart]};
  }

 private:
  std::array<std::int64_t, 3> parts_{};
  const Unit* last_ = nullptr;
};

std::string_view take_run(std::string_view& text, bool of_digits) {
  const auto* end = std::ranges::find_if(text, [&](char c) { return is_digit(c) != of_digits; });
  const std::string_view run(text.begin(), end);
  text.remove_prefix(run.size());
  return run;
}

/// These three return false for text of another shape.
Result<bool> add_standard(std::string_view text, DurationSum& sum) {
  while (!text.empty()) {
    const std::string_view digits = take_run(text, true);
    const Unit* unit = find_unit(to_lower(take_run(text, false)));
    if (digits.empty() || unit == nullptr) return false;
    TRY(sum.add(*unit, digits));
  }
  return true;
}

Result<bool> add_iso(std::string_view text, DurationSum& sum) {
  std::string_view due = text.ends_with('W') ? "W" : "YMD";
  bool in_time = false;
  while (!text.empty()) {
    if (text.front() == 'T' && !in_time) {
      in_time = true;
      due = "HMS";
      text.remove_prefix(1);
      continue;
    }
    const std::string_view digits = take_run(text, true);
    const std::size_t at = text.empty() ? std::string_view::npos : due.find(text.front());
    if (digits.empty() || at == std::string_view::npos) return false;
    TRY(sum.add(*find_unit(due[at] == 'M' && !in_time ? "mo" : to_lower(due.substr(at, 1))), digits));
    due.remove_prefix(at + 1);
    text.remove_prefix(1);
  }
  return true;
}

Result<bool> add_iso_alternative(std::string_view text, DurationSum& sum) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  if (!std::ranges::equal(text, kShape,
                          [](char c, char due) { return due == '0' ? is_digit(c) : c == due; })) {
    return false;
  }
  for (const std::string_view symbol : {"y", "mo", "d", "h", "m", "s"}) {
    TRY(sum.add(*find_unit(symbol), take_run(text, true)));
    take_run(text, false);
  }
  return true;
}

}  // namespace

Bytes encode_duration(const Duration& duration) {
  Bytes value;
  for (const std::int64_t part :
       {std::int64_t{duration.months}, std::int64_t{duration.days}, duration.nanoseconds}) {
    append_vint(value, static_cast<std::uint64_t>(part) << 1 ^ static_cast<std::uint64_t>(part >> 63));
  }
  return value;
}

Result<Duration> decode_duration(BytesView value) {
  if (value.size() < 3) return invalid("Expected at least 3 bytes for a duration ({})", value.size());
  ByteReader reader(value);
  std::array<std::int64_t, 3> parts{};
  for (std::int64_t& part : parts) {
    const std::uint64_t zigzag = take_vint(reader);
    part = static_cast<std::int64_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
  }
  if (!reader.ok() || !reader.at_end())
    return invalid("Expected three variable-length integers for a duration");
  const auto [months, days, nanoseconds] = parts;
  if (!std::in_range<std::int32_t>(months)) {
    return invalid("The duration months must be a 32 bits integer but was: {}", months);
  }
  if (!std::in_range<std::int32_t>(days))
    return invalid("The duration days must be a 32 bits integer but was: {}", days);
  if (std::ranges::min(parts) < 0 && std::ranges::max(parts) > 0) {
    return invalid("The duration months, days and nanoseconds must be all of the same sign ({}, {}, {})",
                   months, days, nanoseconds);
  }
  return Duration{static_cast<std::int32_t>(months), static_cast<std::int32_t>(days), nanoseconds};
}

Result<Duration> parse_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  DurationSum sum;
  const bool well_formed = TRY(!text.starts_with('P') ? add_standard(text, sum)
                               : text.contains('-')   ? add_iso_alternative(text.substr(1), sum)
                                                      : add_iso(text.substr(1), sum));
  if (!well_formed || text.empty()) return invalid("Unable to convert '{}' to a duration", text);
  return sum.total(negative ? -1 : 1);
}

std::string format_duration(const Duration& duration) {
  const auto magnitude = [](std::int64_t n) { return n < 0 ? 0 - static_cast<std::uint64_t>(n) : n; };
  std::array<std::uint64_t, 3> left = {magnitude(duration.months), magnitude(duration.days),
                                       magnitude(duration.nanoseconds)};
  std::string text = duration.months < 0 || duration.days < 0 || duration.nanoseconds < 0 ? "-" : "";
  for (const Unit& unit : kUnits) {
    const auto size = static_cast<std::uint64_t>(unit.size);
    if (unit.symbol == "w" || left[unit.part] < size) continue;
    text += fmt::format("{}{}", left[unit.part] / size, unit.symbol);
    left[unit.part] %= size;
  }
  return text.empty() ? "0s" : text;
}

}  // namespace sibila::types
