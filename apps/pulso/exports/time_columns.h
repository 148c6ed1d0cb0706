#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exports/sheet.h"
#include "tabular/stamp.h"

namespace pulso::exports {

using tabular::Stamp;

/// Where a row's time is written.
struct TimeColumns {
  /// One column, which may hold the clock too; or year and day of the year; or year, month and day.
  std::vector<const Column*> date;
  /// None; one; or hour and minute.
  std::vector<const Column*> clock;
  /// A column of zones or offsets, or null.
  const Column* zone = nullptr;
  /// Whether the clock is written as 0, 30, 100, 130.
  bool is_hhmm = false;

  std::vector<const Column*> all() const;
  /// Has a date, if it is anything.
  std::optional<Stamp> read(const Row& row) const;
  /// The row's cells, for a message.
  std::string text(const Row& row) const;
};

/// Judges by the cells as well as the names, and prefers a time that carries its zone.
Result<TimeColumns> find_time_columns(const Sheet& sheet, const Options& options);

}  // namespace pulso::exports
