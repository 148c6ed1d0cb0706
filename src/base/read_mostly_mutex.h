#pragma once

#include <shared_mutex>

#include "base/per_thread.h"

namespace sibila {

/// A shared mutex whose readers on different cores touch no common memory. A writer locks once for each.
class ReadMostlyMutex {
 public:
  void lock_shared() { mutexes_.own().lock_shared(); }
  bool try_lock_shared() { return mutexes_.own().try_lock_shared(); }
  void unlock_shared() { mutexes_.own().unlock_shared(); }

  void lock() {
    for (std::shared_mutex& mutex : mutexes_.all()) mutex.lock();
  }
  void unlock() {
    for (std::shared_mutex& mutex : mutexes_.all()) mutex.unlock();
  }

 private:
  PerThread<std::shared_mutex> mutexes_;
};

}  // namespace sibila
