#pragma once

#include <atomic>
#include <mutex>

namespace sibila {

/// Asks until `is_done` is true, for about as long as it would take to sleep and be woken. False if it never
/// was.
template <typename IsDone>
bool spin_until(IsDone is_done) {
  constexpr int kSpins = 256;
  for (int spin = 0; spin < kSpins; ++spin) {
    if (is_done()) return true;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }
  return false;
}

/// For what is mostly held for under a microsecond: a thread that finds it taken spins before it sleeps.
/// Taking a free one needs no call.
class BriefMutex {
 public:
  void lock() {
    if (!try_lock()) [[unlikely]]
      wait_and_lock();
  }
  void unlock() {
    if (state_.exchange(kFree) == kAwaited) [[unlikely]]
      state_.notify_one();
  }

 private:
  static constexpr int kFree = 0;
  static constexpr int kTaken = 1;
  /// Taken, and some thread may be asleep. One that has slept takes it so, since it cannot tell.
  static constexpr int kAwaited = 2;

  bool try_lock() {
    int expected = kFree;
    return state_.compare_exchange_strong(expected, kTaken);
  }

  [[gnu::noinline]] void wait_and_lock() {
    if (spin_until([this] { return state_.load(std::memory_order_relaxed) == kFree && try_lock(); })) return;
    while (state_.exchange(kAwaited) != kFree) state_.wait(kAwaited);
  }

  std::atomic<int> state_ = kFree;
};

}  // namespace sibila
