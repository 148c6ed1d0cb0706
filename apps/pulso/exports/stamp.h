#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include <cctz/civil_time.h>

namespace pulso::exports {

enum class DateOrder : std::uint8_t { kDmy, kMdy, kYmd };

/// A date as it is written.
struct WrittenDate {
  std::array<int, 3> parts{};
  /// Set where the spelling settles it: a year of four digits first, or a month by name.
  std::optional<DateOrder> order;
  bool is_dotted = false;

  std::optional<cctz::civil_day> day(DateOrder otherwise) const;
};

/// What a cell says of a time. It has a date, a clock or both.
struct Stamp {
  std::optional<WrittenDate> date;
  /// Since midnight.
  std::optional<std::chrono::milliseconds> clock;
  /// East of UTC.
  std::optional<std::chrono::seconds> offset;
};

/// Bare numbers count too: 2024031514, Unix time, and a spreadsheet's count of days.
std::optional<Stamp> parse_stamp(std::string_view cell);

/// A cell of a column of clock times. A bare number of one or two digits is an hour, unless `is_hhmm`.
std::optional<Stamp> parse_clock(std::string_view cell, bool is_hhmm);

/// Z, UTC, -05:00, GMT-5, CEST and the like.
std::optional<std::chrono::seconds> parse_offset(std::string_view folded);

}  // namespace pulso::exports
