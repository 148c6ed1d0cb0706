#include "exports/rain.h"

#include <algorithm>

namespace pulso::exports {
namespace {

struct RainPattern {
  std::size_t steps = 0;
  std::size_t short_steps = 0;
  /// The steps that start from some rain, and those of them that do not fall.
  std::size_t wet_steps = 0;
  std::size_t held_steps = 0;
};

RainPattern rain_pattern(const Export& report) {
  RainPattern pattern;
  for (const auto& [id, readings] : report.stations) {
    for (std::size_t i = 1; i < readings.size(); ++i) {
      const auto before = readings[i - 1][Measure::kRain];
      const auto after = readings[i][Measure::kRain];
      ++pattern.steps;
      if (readings[i].time - readings[i - 1].time < std::chrono::minutes(45)) ++pattern.short_steps;
      if (!before || !after || *before == 0) continue;
      ++pattern.wet_steps;
      if (*after >= *before) ++pattern.held_steps;
    }
  }
  return pattern;
}

bool is_weathercloud(const Sheet& sheet) {
  return std::ranges::any_of(sheet.columns, [](const Column& column) {
    return std::ranges::count(column.words, "wspd") > 0 && std::ranges::count(column.words, "avg") > 0;
  });
}

}  // namespace

void review_rain(const Sheet& sheet, const MeasureColumns& columns, Export& report) {
  const Column* const column = columns[Measure::kRain];
  const auto is_own_time = [](const Column& other) { return other.is_named("ts"); };
  if (column == nullptr || (column->is_named("lluvia") && std::ranges::any_of(sheet.columns, is_own_time)))
    return;
  const RainPattern pattern = rain_pattern(report);
  const bool overlaps = column->has(kHour) && 2 * pattern.short_steps > pattern.steps;
  const bool hardly_falls = pattern.wet_steps >= 24 && 100 * pattern.held_steps >= 93 * pattern.wet_steps;
  const bool is_running = !column->has(kHour) && columns[Measure::kRainToday] == nullptr &&
                          (hardly_falls || is_weathercloud(sheet));
  if (!overlaps && !is_running) return;
  for (auto& [id, readings] : report.stations) {
    for (Reading& reading : readings) {
      if (is_running) reading[Measure::kRainToday] = reading[Measure::kRain];
      reading[Measure::kRain].reset();
    }
    std::erase_if(readings, std::mem_fn(&Reading::empty));
  }
  std::erase_if(report.stations, [](const auto& station) { return station.second.empty(); });
  report.notes.push_back(
      fmt::format("rain: {} {}; --rain-column {} takes it as what fell since the row before", column->label(),
                  is_running ? "is a running total, and is read as rain-today"
                             : "covers an hour in rows that are closer, and is left out",
                  column->index + 1));
}

}  // namespace pulso::exports
