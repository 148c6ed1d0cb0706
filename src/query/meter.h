#pragma once

#include <array>
#include <atomic>
#include <chrono>

#include "base/per_thread.h"
#include "query/planner.h"

namespace sibila::query {

/// Counts and times every statement, and logs the slow ones without their values. Safe to share between
/// threads.
class Meter {
 public:
  using Micros = std::chrono::microseconds;

  static constexpr std::array<std::string_view, 3> kKinds{"read", "write", "other"};
  /// The upper ends of the buckets of time. One more holds the rest.
  static constexpr std::array<std::int64_t, 11> kBucketMicros{
      100, 250, 500, 1000, 2500, 5000, 10'000, 50'000, 250'000, 1'000'000, 5'000'000};
  template <typename Number>
  struct CountsOf {
    std::array<Number, kBucketMicros.size() + 1> by_time{};
    Number micros = 0;
    Number failed = 0;
  };
  using Counts = CountsOf<std::uint64_t>;

  /// With zero, nothing is logged.
  explicit Meter(Micros slow) : slow_(slow) {}

  /// A batch of statements has no `planned`.
  void record(const Planned* planned, Micros took, bool has_failed);

  /// Of one of kKinds, on all threads.
  Counts counts(std::size_t kind) const;

  std::atomic<std::uint64_t> slow_count = 0;

 private:
  void log_slow(const Planned* planned, Micros took);

  const Micros slow_;
  PerThread<std::array<CountsOf<std::atomic<std::uint64_t>>, kKinds.size()>> counts_;
  std::atomic<std::int64_t> log_second_ = 0;
  std::atomic<int> logged_in_second_ = 0;
};

}  // namespace sibila::query
