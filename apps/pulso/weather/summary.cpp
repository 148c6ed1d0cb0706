#include "weather/summary.h"

#include <algorithm>

namespace pulso {

void Spread::add(std::optional<double> value) {
  if (!value) return;
  min = count == 0 ? *value : std::min(min, *value);
  max = count == 0 ? *value : std::max(max, *value);
  mean += (*value - mean) / ++count;
}

void DaySummary::add(const Reading& reading, Instant day_start) {
  const bool is_newest = readings == 0 || reading.time > last;
  first = readings == 0 ? reading.time : std::min(first, reading.time);
  if (is_newest) last = reading.time;
  ++readings;
  temperature.add(reading[Measure::kTemperature]);
  humidity.add(reading[Measure::kHumidity]);
  if (const std::optional<double> total = reading[Measure::kRainToday]) {
    if (is_newest) follow_gauge(*total, reading.time - day_start < std::chrono::hours(1));
  } else if (const std::optional<double> fallen = reading[Measure::kRain]) {
    rain = rain.value_or(0) + *fallen;
  }
}

void DaySummary::follow_gauge(double total, bool opens_day) {
  double rise = total - gauge.value_or(0);
  if (!gauge && opens_day) opening_rain = total;
  if (rise < 0) {
    // A total that only slips back is a console's rounding, not a reset.
    if (total > *gauge / 2) return;
    rise = total - std::exchange(opening_rain, 0);
  }
  rain = std::max(0.0, rain.value_or(0) + rise);
  gauge = total;
}

}  // namespace pulso
