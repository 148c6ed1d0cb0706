#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "base/result.h"

namespace sibila::tools {

inline bool may_pass(const Error& error) {
  using enum ErrorCode;
  constexpr std::array kPassing{kConnection,  kTimeout,    kReadTimeout,  kWriteTimeout,
                                kUnavailable, kOverloaded, kBootstrapping};
  return std::ranges::count(kPassing, error.code) > 0;
}

/// Calls `attempt` again after an error that may pass, a few times, with at least `least_pause` before each.
template <typename Attempt>
auto with_retries(Attempt attempt, std::chrono::milliseconds least_pause = {}) {
  constexpr std::chrono::seconds kLongestPause{4};
  for (std::chrono::milliseconds pause{250};; pause *= 2) {
    auto outcome = attempt();
    if (outcome || !may_pass(outcome.error()) || pause > kLongestPause) return outcome;
    std::this_thread::sleep_for(std::max(pause, least_pause));
  }
}

}  // namespace sibila::tools
