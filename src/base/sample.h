#pragma once

#include <cstdint>

namespace sibila {

/// One request in so many is looked at, and stands for as many.
inline constexpr int kSampleWeight = 64;

/// True once in kSampleWeight calls on average, in no rhythm that a workload could share. It touches only
/// its thread's memory.
inline bool is_sampled() {
  static constinit thread_local std::uint64_t state = 0;
  state = state * 6364136223846793005U + 1442695040888963407U;  // Knuth's MMIX generator.
  return (state >> 40) % kSampleWeight == 0;
}

}  // namespace sibila
