#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <vector>

namespace sibila::tools {

/// Counts any number of durations to within 1%, in constant memory. Any thread may add one.
class Latencies {
 public:
  void add(std::chrono::duration<float, std::milli> latency) {
    counts_[std::bit_cast<std::uint32_t>(std::abs(latency.count())) >> kDroppedBits].fetch_add(
        1, std::memory_order_relaxed);
  }

  void add_all(const Latencies& others) {
    for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) counts_[bucket] += others.counts_[bucket];
  }

  std::uint64_t count() const {
    std::uint64_t total = 0;
    for (const auto& one : counts_) total += one;
    return total;
  }

  /// The milliseconds that this share of them did not exceed. Requires count() > 0.
  double quantile(double share) const {
    const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count())));
    std::uint32_t bucket = 0;
    for (std::uint64_t seen = 0; seen < rank; ++bucket) seen += counts_[bucket];
    return std::bit_cast<float>(bucket << kDroppedBits);
  }

 private:
  /// A bucket is a float's exponent and the top seven bits of its fraction.
  static constexpr int kDroppedBits = 16;

  std::vector<std::atomic<std::uint64_t>> counts_ =
      std::vector<std::atomic<std::uint64_t>>(1U << (31 - kDroppedBits));
};

}  // namespace sibila::tools
