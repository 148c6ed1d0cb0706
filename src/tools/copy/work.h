#pragma once

#include <chrono>
#include <functional>
#include <stop_token>

#include "ring/token.h"
#include "tools/copy/copy.h"

/// How the work is cut up and spread over threads.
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

}  // namespace sibila::tools::copy
