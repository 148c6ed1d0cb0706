#pragma once

#include <future>
#include <utility>

#include "base/result.h"

namespace sibila {

/// Calls `start` with a Completion, and blocks until that is called. Never use it inside a Turn.
template <typename T = void, typename Start>
Result<T> wait_for(Start start) {
  std::promise<Result<T>> promise;
  std::future<Result<T>> outcome = promise.get_future();
  start(Completion<T>(
      [kept = std::move(promise)](Result<T> result) mutable { kept.set_value(std::move(result)); }));
  return outcome.get();
}

}  // namespace sibila
