#include "weather/series.h"

#include <algorithm>
#include <limits>

namespace pulso {
namespace {

constexpr double kSpikeDegrees = 8;
constexpr std::chrono::hours kSpikeWindow(3);
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double degrees(const Sample& sample, double otherwise = 0) {
  return sample[Measure::kTemperature].value_or(otherwise);
}

}  // namespace

void mark_spikes(std::span<Sample> samples) {
  const Sample* before = nullptr;
  Sample* middle = nullptr;
  for (Sample& after : samples) {
    if (!after[Measure::kTemperature]) continue;
    if (before != nullptr && after.time - before->time <= kSpikeWindow) {
      middle->is_spike = degrees(*middle) > std::max(degrees(*before), degrees(after)) + kSpikeDegrees ||
                         degrees(*middle) < std::min(degrees(*before), degrees(after)) - kSpikeDegrees;
    }
    before = std::exchange(middle, &after);
  }
}

void thin(std::vector<Sample>& samples, Instant origin, std::chrono::milliseconds width) {
  const auto stretch_of = [&](const Sample& sample) { return (sample.time - origin) / width; };
  std::vector<Sample> kept;
  for (auto begin = samples.begin(); begin != samples.end();) {
    const auto end = std::ranges::upper_bound(begin, samples.end(), stretch_of(*begin), {}, stretch_of);
    const auto coldest =
        std::ranges::min_element(begin, end, {}, [](const Sample& s) { return degrees(s, kInfinity); });
    const auto warmest =
        std::ranges::max_element(begin, end, {}, [](const Sample& s) { return degrees(s, -kInfinity); });
    kept.push_back(*std::min(coldest, warmest));
    if (coldest != warmest) kept.push_back(*std::max(coldest, warmest));
    begin = end;
  }
  samples = std::move(kept);
}

}  // namespace pulso
