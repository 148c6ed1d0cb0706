#include "weather/series.h"

#include <algorithm>
#include <utility>

namespace pulso {
namespace {

constexpr double kSpikeDegrees = 8;
constexpr std::chrono::hours kSpikeWindow(3);

double degrees(const Sample& sample) {
  return *sample[Measure::kTemperature];
}

/// The samples with a measure's least or greatest value: up to `most`, the earlier measures' first.
std::vector<const Sample*> extremes_of(std::span<const Sample> stretch, std::size_t most) {
  std::vector<const Sample*> extremes;
  for (const MeasureInfo& info : kMeasures) {
    if (info.measure == Measure::kWindDirection) continue;
    const Sample* least = nullptr;
    const Sample* greatest = nullptr;
    for (const Sample& sample : stretch) {
      const std::optional<double> value = sample[info.measure];
      if (!value) continue;
      if (least == nullptr || value < (*least)[info.measure]) least = &sample;
      if (greatest == nullptr || value > (*greatest)[info.measure]) greatest = &sample;
    }
    for (const Sample* one : {least, greatest}) {
      if (one != nullptr && extremes.size() < most && std::ranges::count(extremes, one) == 0)
        extremes.push_back(one);
    }
  }
  if (extremes.empty()) extremes.push_back(&stretch.front());
  std::ranges::sort(extremes);
  return extremes;
}

}  // namespace

void mark_spikes(std::span<Sample* const> samples) {
  const Sample* before = nullptr;
  Sample* middle = nullptr;
  for (Sample* after : samples) {
    if (!(*after)[Measure::kTemperature]) continue;
    if (before != nullptr && after->time - before->time <= kSpikeWindow) {
      middle->is_spike = degrees(*middle) > std::max(degrees(*before), degrees(*after)) + kSpikeDegrees ||
                         degrees(*middle) < std::min(degrees(*before), degrees(*after)) - kSpikeDegrees;
    }
    before = std::exchange(middle, after);
  }
}

void Thinner::thin(std::vector<Sample>& samples) {
  if (width_.count() == 0) {
    if (samples.size() <= most_) return;
    origin_ = samples.front().time;
    width_ = (end_ - origin_) / static_cast<std::int64_t>(most_ / 2) + std::chrono::milliseconds(1);
  }
  keep_extremes(samples);
  while (samples.size() > most_) {
    width_ *= 2;
    keep_extremes(samples);
  }
}

void Thinner::keep_extremes(std::vector<Sample>& samples) const {
  const auto stretch_of = [&](const Sample& sample) { return (sample.time - origin_) / width_; };
  std::vector<Sample> kept;
  for (auto begin = samples.begin(); begin != samples.end();) {
    const auto end = std::ranges::upper_bound(begin, samples.end(), stretch_of(*begin), {}, stretch_of);
    for (const Sample* extreme : extremes_of({begin, end}, most_)) kept.push_back(*extreme);
    begin = end;
  }
  samples = std::move(kept);
}

}  // namespace pulso
