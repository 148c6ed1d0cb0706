#pragma once

#include <mutex>

namespace sibila::store {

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
class BriefMutex {
 public:
  void lock() {
    if (!spin_until([this] { return mutex_.try_lock(); })) mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

}  // namespace sibila::store
