#include "tools/copy/work.h"

#include <atomic>
#include <future>

namespace sibila::tools::copy {
namespace {

constexpr std::uint64_t kRangeWidth = std::numeric_limits<std::uint64_t>::max() / kRangesInTable + 1;
static_assert(std::has_single_bit(kRangesInTable), "The ranges must cover the ring exactly");

}  // namespace

TokenRange TokenRange::numbered(std::size_t number) {
  const std::uint64_t first = static_cast<std::uint64_t>(ring::kMinToken) + number * kRangeWidth;
  return {static_cast<ring::Token>(first), static_cast<ring::Token>(first + kRangeWidth - 1)};
}

std::uint64_t TokenRange::steps_before(std::optional<ring::Token> token) const {
  return token ? static_cast<std::uint64_t>(*token - first) / (kRangeWidth / kSteps) : kSteps;
}

Result<> for_each_range(std::size_t tables, std::size_t jobs, const RangeWork& work,
                        const std::function<Result<>()>& tick) {
  std::atomic<std::size_t> next = 0;
  const std::stop_source stopper;
  Result<> outcome;
  const auto note = [&](Result<> step) {
    if (!step && stopper.request_stop()) outcome = std::move(step);
  };
  std::vector<std::future<void>> workers(jobs);
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < tables * kRangesInTable && !stopper.stop_requested(); i = next++)
        note(work(i / kRangesInTable, i % kRangesInTable, stopper.get_token()));
    });
  }
  auto tick_at = std::chrono::steady_clock::now() + kTick;
  for (std::future<void>& worker : workers) {
    while (worker.wait_until(tick_at) == std::future_status::timeout) {
      tick_at = std::chrono::steady_clock::now() + kTick;
      if (tick) note(tick());
    }
    worker.get();
  }
  return outcome;
}

}  // namespace sibila::tools::copy
