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
constexpr double kLowestShower = 2000;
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
  const Date day = local_day(time, station.zone);
  const double hour = Hours(time - start_of(day, station.zone)).count();
  const double warmth = warmth_at(hour);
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
  // The air's tide, with its highs at ten and at twenty-two; and a breeze from the sea as the land warms.
  set(Measure::kPressure,
      1013 + 1.2 * std::cos((hour - 10) / 6 * std::numbers::pi) + 3 * wander(hours / 5, seed));
  const double wind = std::max(0.0, 9 + 7 * warmth + 4 * wander(3 * hours, seed + 2));
  set(Measure::kWindSpeed, wind);
  set(Measure::kWindGust, wind * (1.6 + 0.3 * wander(7 * hours, seed + 3)));
  set(Measure::kWindDirection, 170 + 45 * warmth + 40 * wander(5 * hours, seed + 4));
  // The highlands have a shower from two to five in the afternoon. The coast is a desert.
  const double shower = metres < kLowestShower
                            ? 0
                            : 4 + 3 * wander(24 * static_cast<double>(day.time_since_epoch().count()), seed);
  set(Measure::kRainToday, shower * std::clamp((hour - 14) / 3, 0.0, 1.0));
  return reading;
}

}  // namespace pulso
