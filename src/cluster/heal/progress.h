#pragma once

#include "cluster/messenger.h"

namespace sibila::cluster {

/// How far this node has come with its part in one step.
struct StepProgress {
  unsigned percent() const { return static_cast<unsigned>(100 * std::clamp(share, 0.0, 1.0)); }

  /// At the rate so far. Nothing until that can be told.
  std::optional<std::chrono::seconds> time_left(Duration now) const {
    constexpr double kLeastShare = 0.001;
    if (share < kLeastShare || now - began_at < 1s) return std::nullopt;
    return std::chrono::ceil<std::chrono::seconds>((now - began_at) * (std::max(1 - share, 0.0) / share));
  }

  Duration began_at{};
  /// From 0 to 1.
  double share = 0;
  /// In a move: about how many this node is to receive.
  std::uint64_t bytes = 0;
};

/// Leaves the clients their turn: work that is paced rests so many times as long as it has taken.
class Pace {
 public:
  Pace(Runtime& runtime, int rest_factor) : runtime_(runtime), rest_factor_(rest_factor) {}

  /// Call it after each piece of the work.
  Async<> rest() {
    constexpr Duration kShortestSpell = 20ms;
    constexpr Duration kLongestRest = 1s;
    if (const Duration worked = runtime_.now() - rested_at_; rest_factor_ > 0 && worked > kShortestSpell) {
      co_await runtime_.sleep(std::min(worked * rest_factor_, kLongestRest));
      rested_at_ = runtime_.now();
    }
    co_return {};
  }

 private:
  Runtime& runtime_;
  const int rest_factor_;
  Duration rested_at_ = runtime_.now();
};

}  // namespace sibila::cluster
