#pragma once

#include <mutex>

#include "base/clock.h"
#include "base/result.h"
#include "sibila/consistency.h"

namespace sibila::node {

/// What an application's tests may do to a node through system.test_controls. Safe to share between threads.
class TestControls {
 public:
  enum class Request { kRead, kWrite, kConditionalWrite };

  explicit TestControls(Clock& clock) : clock_(clock) {}

  Result<> act(std::string_view action, std::int64_t amount);
  /// Fails if the next request on a user's table is to. Nothing of it is then done.
  Result<> admit(Request request, Consistency level);

 private:
  Clock& clock_;
  std::mutex mutex_;
  std::int64_t failures_left_ = 0;
  bool times_out_ = false;
};

}  // namespace sibila::node
