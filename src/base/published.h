#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "base/brief_mutex.h"
#include "base/per_thread.h"
#include "base/pooled.h"

namespace sibila {

/// The same object, with a count of references of its own. Copies of it leave the first count alone.
template <typename T>
std::shared_ptr<T> counted_apart(const std::shared_ptr<T>& value) {
  return {std::make_shared<std::shared_ptr<T>>(value), value.get()};
}

/// As counted_apart(), but made once for each thread. The thread keeps the last few objects alive, so this is
/// only for those that are small and whose end means nothing.
template <typename T>
std::shared_ptr<T> counted_by_this_thread(const std::shared_ptr<T>& value) {
  struct Recent {
    void clear() {}

    std::array<std::shared_ptr<T>, 61> by_address;
  };
  const Pooled<Recent> recent = Pool<Recent>::take();
  std::shared_ptr<T>& own =
      recent->by_address[reinterpret_cast<std::uintptr_t>(value.get()) % recent->by_address.size()];
  if (own != value) own = counted_apart(value);
  return own;
}

/// An immutable value that every request reads and that is seldom replaced. Each thread reads its own slot,
/// with its own count of references, so readers on different cores share no lock and no cache line.
template <typename T>
class Published {
 public:
  using Pointer = std::shared_ptr<const T>;

  Pointer load() const {
    Slot& own = slots_.own();
    const std::lock_guard lock(own.mutex);
    if (!own.value) {
      const std::lock_guard original_lock(original_.mutex);
      if (original_.value) own.value = counted_apart(original_.value);
    }
    return own.value;
  }

  /// Once it returns, every thread sees `value`, or a later one.
  void store(const Pointer& value) {
    original_.exchange(value);
    for (Slot& slot : slots_.all()) slot.exchange(nullptr);
  }

 private:
  struct Slot {
    /// It gives the old value, so that this ends outside the lock.
    Pointer exchange(Pointer next) {
      const std::lock_guard lock(mutex);
      return std::exchange(value, std::move(next));
    }

    BriefMutex mutex;
    Pointer value;
  };

  mutable Slot original_;
  /// Each is empty until its thread asks.
  mutable PerThread<Slot> slots_;
};

}  // namespace sibila
