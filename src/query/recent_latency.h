#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace sibila::query {

/// How long some statements took in this minute and the one before, to within a quarter.
class RecentLatency {
 public:
  using Micros = std::chrono::microseconds;
  using Time = std::chrono::steady_clock::time_point;

  void add(Micros took, Time now);
  /// Adds what is still recent of another.
  void merge(RecentLatency other, Time now);

  // These three are as of the last call of those.

  Micros longest() const { return std::max(current_.longest, previous_.longest); }
  /// That share of them took no longer.
  Micros quantile(double share) const;
  double per_second(Time now) const;

  /// Since the start.
  std::uint64_t count = 0;
  Micros total{};

 private:
  /// Four for each doubling, up to two minutes.
  static constexpr std::size_t kBuckets = 104;

  struct Minute {
    std::array<std::uint32_t, kBuckets> by_time{};
    Micros longest{};
  };

  void move_to(Time now);
  std::uint64_t recent_count() const;

  std::chrono::minutes minute_{};
  Minute current_;
  Minute previous_;
};

}  // namespace sibila::query
