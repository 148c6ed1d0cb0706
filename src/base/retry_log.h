#pragma once

#include <cstdlib>
#include <mutex>
#include <optional>

#include "base/clock.h"
#include "base/log.h"
#include "base/result.h"

namespace sibila {

/// For work that is tried again until it succeeds: it logs a failure at most once a minute. Safe to share
/// between threads.
class RetryLog {
 public:
  explicit RetryLog(const Clock& clock) : clock_(clock) {}

  /// `work` starts the sentence. Gives whether it was logged.
  bool note_failure(std::string_view work, const Error& error) {
    const Timestamp now = clock_.now();
    const std::lock_guard lock(mutex_);
    if (logged_at_ && std::abs(now - *logged_at_) < kInterval) return false;
    logged_at_ = now;
    log::error("{} failed, and will be tried again. {}", work, error.message);
    return true;
  }

 private:
  static constexpr Timestamp kInterval = 60 * kMicrosPerSecond;

  const Clock& clock_;
  std::mutex mutex_;
  std::optional<Timestamp> logged_at_;
};

}  // namespace sibila
