#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "tabular/dates.h"

/// The times of a log or a series, whose column has no type to say what a cell is. They are recent, from 1800
/// to 2200, and that tells what a bare number means.
namespace sibila::tabular {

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

/// A cell of a column of clocks.
std::optional<Stamp> parse_clock(std::string_view cell, BareClock bare);

/// Of that day, if it is recent.
std::optional<Stamp> stamp_of(cctz::civil_day day);

}  // namespace sibila::tabular
