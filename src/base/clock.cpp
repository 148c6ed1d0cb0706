#include "base/clock.h"

#include <algorithm>

namespace sibila {
namespace {

class SystemClock final : public Clock {
 public:
  Timestamp now() const override {
    const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::microseconds>(since_epoch).count();
  }
};

/// Moves `last` on by `step`, or to `least` if that is more, and gives its new value.
Timestamp move_on(std::atomic<Timestamp>& last, Timestamp step, Timestamp least) {
  Timestamp before = last.load(std::memory_order_relaxed);
  while (true) {
    const Timestamp next = std::max(least, before + step);
    if (last.compare_exchange_weak(before, next, std::memory_order_relaxed)) return next;
  }
}

}  // namespace

Timestamp Clock::next_timestamp() {
  return move_on(last_timestamp_, 1, now());
}

Timestamp Clock::keep_timestamps_above(Timestamp floor) {
  return move_on(last_timestamp_, 0, floor);
}

Timestamp Clock::next_instant() {
  return move_on(last_instant_, 1, now());
}

Clock& system_clock() {
  static SystemClock clock;
  return clock;
}

}  // namespace sibila
