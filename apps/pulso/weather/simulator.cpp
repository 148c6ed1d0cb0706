#include "weather/simulator.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace pulso {
namespace {

using Hours = std::chrono::duration<double, std::ratio<3600>>;

constexpr double kColdestHour = 5;
constexpr double kWarmestHour = 15;
constexpr double kSeaLevelMean = 23;
constexpr double kLapsePerMetre = 6.5 / 1000;

/// From -1 before dawn to 1 in mid-afternoon: the air warms in ten hours and cools in fourteen.
double warmth_at(double hour) {
  constexpr double kRise = kWarmestHour - kColdestHour;
  const double since_coldest = std::fmod(hour - kColdestHour + 24, 24);
  const double phase =
      since_coldest < kRise ? since_coldest / kRise : 1 + (since_coldest - kRise) / (24 - kRise);
  return -std::cos(phase * std::numbers::pi);
}

/// Smooth, between -1 and 1, and with no period that the eye finds.
double wander(double hours, double seed) {
  return 0.6 * std::sin(hours / 17.3 + seed) + 0.25 * std::sin(hours / 1.13 + 2 * seed) +
         0.15 * std::sin(hours / 0.29 + 3 * seed);
}

}  // namespace

Reading simulate(const Station& station, Instant time, const Limits& limits) {
  const double warmth =
      warmth_at(Hours(time - start_of(local_day(time, station.zone), station.zone)).count());
  const double hours = Hours(time.time_since_epoch()).count();
  const double seed = std::accumulate(station.id.begin(), station.id.end(), 0);
  const double metres = station.altitude.value_or(0);

  Reading reading;
  reading.time = time;
  const auto set = [&](Measure measure, double value) {
    reading[measure] = std::clamp(std::round(value * 10) / 10, limits[measure].low, limits[measure].high);
  };
  set(Measure::kTemperature,
      kSeaLevelMean - kLapsePerMetre * metres + (5 + metres / 1500) * warmth + 0.8 * wander(hours, seed));
  set(Measure::kHumidity, 72 - metres / 140 - 17 * warmth + 4 * wander(hours, seed + 1));
  return reading;
}

}  // namespace pulso
