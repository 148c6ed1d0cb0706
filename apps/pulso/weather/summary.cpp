#include "weather/summary.h"

#include <algorithm>

namespace pulso {

namespace {

/// A gauge that jumps from zero to its old total, of at least so many mm, had only lost its sensor.
constexpr double kLeastDropout = 2;

std::int64_t half_hour_of(Instant time, Instant day_start) {
  return std::int64_t{1} << std::clamp<std::int64_t>((time - day_start) / std::chrono::minutes(30), 0, 62);
}

}  // namespace

void Spread::widen(std::optional<double> value) {
  if (count == 0 || !value) return add(value);
  min = std::min(min, *value);
  max = std::max(max, *value);
}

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
  half_hours |= half_hour_of(reading.time, day_start);
  temperature.add(reading[Measure::kTemperature]);
  humidity.add(reading[Measure::kHumidity]);
  if (const std::optional<double> total = reading[Measure::kRainToday]) {
    if (is_newest) follow_gauge(*total, reading.time - day_start < std::chrono::hours(1));
  } else if (const std::optional<double> fallen = reading[Measure::kRain]) {
    rain = rain.value_or(0) + *fallen;
  }
}

bool DaySummary::may_include(Instant time, Instant day_start) const {
  return first <= time && time <= last && (half_hours & half_hour_of(time, day_start)) != 0;
}

bool DaySummary::covers(const DaySummary& other) const {
  return readings >= other.readings && first <= other.first && last >= other.last &&
         (other.half_hours & ~half_hours) == 0;
}

void DaySummary::follow_gauge(double total, bool opens_day) {
  double rise = total - gauge.value_or(0);
  if (!gauge && opens_day) opening_rain = total;
  if (rise < 0) {
    // A total that only slips back is a console's rounding, not a reset.
    if (total > *gauge / 2) return;
    rise = total - std::exchange(opening_rain, 0);
    gauge_before_zero = total == 0 ? *gauge : 0;
  } else if (total > 0) {
    const double before = std::exchange(gauge_before_zero, 0);
    if (before >= kLeastDropout && total >= before) rise = total - before;
  }
  rain = std::max(0.0, rain.value_or(0) + rise);
  gauge = total;
}

}  // namespace pulso
