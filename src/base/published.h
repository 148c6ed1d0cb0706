#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

namespace sibila {

/// An immutable value that every request reads and that is seldom replaced. Each thread reads its own slot,
/// with its own count of references, so readers on different cores share no lock and no cache line.
template <typename T>
class Published {
 public:
  using Pointer = std::shared_ptr<const T>;

  Pointer load() const {
    static std::atomic<std::size_t> threads = 0;
    thread_local const std::size_t own = threads++ % kSlots;
    const std::lock_guard lock(slots_[own].mutex);
    return slots_[own].value;
  }

  /// Once it returns, every thread sees `value`. For one thread at a time.
  void store(const Pointer& value) {
    for (Slot& slot : slots_) {
      Pointer counted_apart(std::make_shared<Pointer>(value), value.get());
      const std::lock_guard lock(slot.mutex);
      slot.value.swap(counted_apart);
    }
  }

 private:
  static constexpr std::size_t kSlots = 16;

  struct alignas(64) Slot {
    mutable std::mutex mutex;
    Pointer value;
  };

  std::array<Slot, kSlots> slots_;
};

}  // namespace sibila
