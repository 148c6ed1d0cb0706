#pragma once

#include <span>
#include <vector>

#include "weather/reading.h"

namespace pulso {

/// A reading in a history.
struct Sample : Reading {
  /// Its temperature is far from both its neighbours'. It still counts in every figure.
  bool is_spike = false;
};

/// Samples are oldest first.
void mark_spikes(std::span<Sample> samples);

/// Of each stretch of `width` since `origin`, keeps the coldest and the warmest sample, so that no peak is
/// lost. Thinning again after more samples are appended gives what thinning them all at once would.
void thin(std::vector<Sample>& samples, Instant origin, std::chrono::milliseconds width);

}  // namespace pulso
