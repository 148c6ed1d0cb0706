#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "base/result.h"

namespace sibila {

/// Calls `start` with a Completion, and blocks until that is called. Never use it inside a Turn.
template <typename T = void, typename Start>
Result<T> wait_for(Start start) {
  std::mutex mutex;
  std::condition_variable is_done;
  std::optional<Result<T>> outcome;
  start(Completion<T>([&](Result<T> result) {
    // Under the lock, since all three end as soon as the waiter has it.
    const std::lock_guard lock(mutex);
    outcome.emplace(std::move(result));
    is_done.notify_one();
  }));
  std::unique_lock lock(mutex);
  is_done.wait(lock, [&] { return outcome.has_value(); });
  return *std::move(outcome);
}

}  // namespace sibila
