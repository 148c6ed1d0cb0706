#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <ranges>

namespace sibila {

inline constexpr std::size_t kThreadSlots = 32;

/// Threads take the slots in turn, each when it first asks.
inline std::size_t slot_of_this_thread() {
  static constinit std::atomic<std::size_t> threads = 0;
  static constinit thread_local std::size_t own = kThreadSlots;
  if (own == kThreadSlots) own = threads++ % kThreadSlots;
  return own;
}

/// A T for each thread, in cache lines of its own, so that threads on different cores do not slow each other.
/// Two threads may have the same one, and any may visit all, so T must still be safe to share.
template <typename T>
class PerThread {
 public:
  T& own() { return slots_[slot_of_this_thread()].value; }

  auto all() { return slots_ | std::views::transform(&Slot::value); }
  auto all() const { return slots_ | std::views::transform(&Slot::value); }

 private:
  struct alignas(64) Slot {
    T value{};
  };

  std::array<Slot, kThreadSlots> slots_;
};

}  // namespace sibila
