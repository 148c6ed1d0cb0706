#pragma once

#include <algorithm>
#include <functional>
#include <stop_token>
#include <thread>

#include "ring/token.h"
#include "tools/copy/copy.h"

/// How the work is cut up, spread over threads, and tried again.
namespace sibila::tools::copy {

/// Both ends are included.
struct TokenRange {
  /// Of a progress bar.
  static constexpr std::uint64_t kSteps = 1024;

  ring::Token first = 0;
  ring::Token last = 0;

  /// `number` is below kRangesInTable.
  static TokenRange numbered(std::size_t number);
  /// How many of kSteps lie before a token of this range; all of them, for none.
  std::uint64_t steps_before(std::optional<ring::Token> token) const;
};

/// Calls `work` for each range of each table, in their order, on `jobs` threads. The first failure asks the
/// others to `stop`, and is the result. Meanwhile this thread calls `tick`, if given, at every kTick.
using RangeWork = std::function<Result<>(std::size_t table, std::size_t range, const std::stop_token& stop)>;
inline constexpr std::chrono::milliseconds kTick{500};
Result<> for_each_range(std::size_t tables, std::size_t jobs, const RangeWork& work,
                        const std::function<Result<>()>& tick = {});

bool may_pass(const Error& error);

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

}  // namespace sibila::tools::copy
