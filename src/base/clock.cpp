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

}  // namespace

Timestamp Clock::next_timestamp() {
  const Timestamp wall = now();
  Timestamp last = last_timestamp_.load(std::memory_order_relaxed);
  while (true) {
    const Timestamp next = std::max(wall, last + 1);
    if (last_timestamp_.compare_exchange_weak(last, next, std::memory_order_relaxed)) return next;
  }
}

Clock& system_clock() {
  static SystemClock clock;
  return clock;
}

}  // namespace sibila
