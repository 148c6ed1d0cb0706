#pragma once

#include <span>
#include <vector>

#include "weather/summary.h"

/// What a station's days add up to. Days are given oldest first.
namespace pulso {

struct Record {
  /// Its field in JSON.
  std::string name;
  /// Absent if it was never measured.
  std::optional<double> value;
  /// The first day that reached it.
  Date day;
};

std::vector<Record> find_records(std::span<const DaySummary> days);

struct Month {
  /// Such as 2026-11.
  std::string name;
  Figures figures;
  int days = 0;
  int rainy_days = 0;
};

std::vector<Month> group_by_month(std::span<const DaySummary> days);

}  // namespace pulso
