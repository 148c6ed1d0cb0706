#include "weather/wind_rose.h"

#include <algorithm>
#include <cmath>

namespace pulso {

void WindRose::add(const Reading& reading) {
  const std::optional<double> speed = reading[Measure::kWindSpeed];
  if (!speed) return;
  if (*speed < kSpeeds.front()) {
    ++counts[kCalm];
  } else if (const std::optional<double> direction = reading[Measure::kWindDirection]) {
    const auto sector = std::lround(*direction * kSectors / 360) % kSectors;
    const auto speed_class = std::ranges::count_if(kSpeeds, [&](int least) { return *speed >= least; }) - 1;
    ++counts[key_of(static_cast<int>(sector), static_cast<int>(speed_class))];
  }
}

void WindRose::merge(const WindRose& other) {
  for (const auto& [key, readings] : other.counts) counts[key] += readings;
}

int WindRose::count(int key) const {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

int WindRose::total() const {
  int sum = 0;
  for (const auto& [key, readings] : counts) sum += readings;
  return sum;
}

}  // namespace pulso
