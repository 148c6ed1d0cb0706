#include "exports/rain.h"

#include <algorithm>
#include <utility>

#include "weather/units.h"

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
    return column.says("wspd") && column.says("avg") && column.names.size() == 1;
  });
}

bool is_from_airport(const Sheet& sheet) {
  return std::ranges::any_of(sheet.columns, [](const Column& column) {
    return std::ranges::any_of(std::array{"p01i", "p01m", "valid", "metar", "HourlyPrecipitation", "Events"},
                               [&](const char* name) { return column.is_named(name); });
  });
}

/// The minute of the hour at which a station makes its routine report, and empties its gauge.
std::chrono::minutes routine_minute(const std::vector<Reading>& readings) {
  std::array<std::size_t, 60> counts{};
  for (const Reading& reading : readings) {
    if (reading[Measure::kRain])
      ++counts[(floor<std::chrono::minutes>(reading.time) - floor<std::chrono::hours>(reading.time)).count()];
  }
  const std::size_t most = std::ranges::max(counts);
  // Among reports at every fifth minute, the routine one is the odd one late in the hour.
  const auto likelihood = [&](std::size_t minute) {
    return std::pair(minute > 45 && minute % 5 != 0 && 2 * counts[minute] > most, counts[minute]);
  };
  std::size_t best = 0;
  for (std::size_t minute = 1; minute < counts.size(); ++minute) {
    if (likelihood(minute) >= likelihood(best)) best = minute;
  }
  return std::chrono::minutes(best);
}

/// Each report gives all the rain since the last routine one, so 10, 20 and 25 mm within an hour are 25.
/// Leaves what fell since the report before, and says whether that changed any.
bool subtract_within_hours(std::vector<Reading>& readings) {
  const std::chrono::minutes routine = routine_minute(readings);
  bool has_changed = false;
  std::chrono::sys_time<std::chrono::hours> last_hour;
  double last_total = 0;
  for (Reading& reading : readings) {
    if (!reading[Measure::kRain]) continue;
    const double total = *reading[Measure::kRain];
    const auto hour = ceil<std::chrono::hours>(floor<std::chrono::minutes>(reading.time) - routine);
    // A total that falls has been reset at another time.
    if (hour == last_hour && last_total > 0 && total >= last_total) {
      reading[Measure::kRain] = units::tidy(total - last_total);
      has_changed = true;
    }
    last_hour = hour;
    last_total = total;
  }
  return has_changed;
}

void review_hourly_rain(const Column& column, Export& report) {
  bool has_changed = false;
  for (auto& [id, readings] : report.stations) has_changed |= subtract_within_hours(readings);
  if (!has_changed) return;
  report.notes.push_back(
      fmt::format("rain: {} is a running total within each hour; --rain-column {} takes it as what fell "
                  "since the row before",
                  column.label(), column.index + 1));
}

/// Beside the week's or the month's, a console's "Total rain" is all that it has ever counted.
bool is_lifetime_total(const Column* column, const Sheet& sheet) {
  return column != nullptr && column->has(kTotal) && !column->has(kDay) &&
         std::ranges::any_of(sheet.columns, [](const Column& other) {
           return other.has(kPrecipitation) && other.has(kMonth | kYear);
         });
}

void subtract_lifetime_totals(const Column& column, Export& report) {
  for (auto& [id, readings] : report.stations) {
    std::optional<double> last;
    for (Reading& reading : readings) {
      const std::optional<double> total = std::exchange(reading[Measure::kRainToday], std::nullopt);
      if (!total) continue;
      // A console that has lost its sensor shows 0 for a while, and the way back up is no rain.
      if (*total == 0 && last > 0) {
        reading[Measure::kRain] = 0;
        continue;
      }
      reading[Measure::kRain] = units::tidy(std::max(0.0, *total - last.value_or(*total)));
      last = total;
    }
  }
  report.notes.push_back(
      fmt::format("rain: {} is never reset, so its rise from row to row is read", column.label()));
}

}  // namespace

void review_rain(const Sheet& sheet, const MeasureColumns& columns, Export& report) {
  if (is_lifetime_total(columns[Measure::kRainToday], sheet))
    return subtract_lifetime_totals(*columns[Measure::kRainToday], report);
  const Column* const column = columns[Measure::kRain];
  const auto is_own_time = [](const Column& other) { return other.is_named("ts"); };
  if (column == nullptr || (column->is_named("lluvia") && std::ranges::any_of(sheet.columns, is_own_time)))
    return;
  const RainPattern pattern = rain_pattern(report);
  const bool overlaps = column->has(kHour) && 2 * pattern.short_steps > pattern.steps;
  if (is_from_airport(sheet) || (column->has(kHour) && !overlaps)) return review_hourly_rain(*column, report);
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
