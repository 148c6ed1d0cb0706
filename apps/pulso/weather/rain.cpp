#include "weather/rain.h"

#include <algorithm>

#include "weather/summary.h"
#include "weather/units.h"

namespace pulso {

void apportion_rain(std::span<Sample> day, Instant day_start, bool lacks_start) {
  DaySummary so_far;
  Sample* opening = nullptr;
  for (Sample& sample : day) {
    if (!sample[Measure::kRain] && !sample[Measure::kRainToday]) continue;
    const double rain_before = so_far.rain.value_or(0);
    const double opening_before = so_far.opening_rain;
    so_far.add(sample, day_start);
    const double taken_back = std::max(0.0, opening_before - so_far.opening_rain);
    if (taken_back > 0) opening->fallen = 0;
    sample.fallen = *so_far.rain - rain_before + taken_back;
    if (opening == nullptr && sample[Measure::kRainToday]) {
      opening = &sample;
      if (lacks_start) sample.fallen = 0;
    }
  }
}

std::optional<double> rain_not_yet_counted(double last_hour, Instant time, std::span<const Reading> around) {
  using namespace std::chrono_literals;
  std::optional<Instant> previous;
  for (const Reading& other : around) {
    if (other[Measure::kRainToday]) return std::nullopt;
    if (!other[Measure::kRain]) continue;
    if (other.time == time) return other[Measure::kRain];
    // It comes late, and a later packet's hour has brought its rain already.
    if (other.time > time) return 0;
    previous = other.time;
  }
  if (!previous) return last_hour;
  // A reading's rain fell during the interval before it, and is in this hour if most of that interval is.
  const Instant start = time - 1h + (time - *previous) / 2;
  double counted = 0;
  for (const Reading& other : around) {
    if (other.time > start) counted += other[Measure::kRain].value_or(0);
  }
  return std::max(0.0, units::tidy(last_hour - counted));
}

}  // namespace pulso
