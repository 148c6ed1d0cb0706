#pragma once

#include <span>
#include <vector>

#include "weather/reading.h"

namespace pulso {

/// A reading in a history.
struct Sample : Reading {
  /// Its temperature is far from both its neighbours'. It still counts in every figure.
  bool is_spike = false;
  /// The rain since the reading before, whichever way the station reports it.
  std::optional<double> fallen;
};

/// Samples are oldest first.
void mark_spikes(std::span<Sample* const> samples);

/// Keeps a history within a number of samples, and loses no peak. Time is cut into stretches, of which only
/// the samples with a measure's least or greatest value stay. Stretches double until few enough do.
class Thinner {
 public:
  /// No sample will be later than `end`.
  Thinner(std::size_t most, Instant end) : most_(most), end_(end) {}

  /// Call it again whenever later samples have been appended.
  void thin(std::vector<Sample>& samples);

 private:
  void keep_extremes(std::vector<Sample>& samples) const;

  std::size_t most_;
  Instant end_;
  Instant origin_;
  /// Zero until there have been too many samples.
  std::chrono::milliseconds width_{0};
};

}  // namespace pulso
