#pragma once

#include <chrono>

#include "base/turn.h"

namespace sibila::cluster {

/// Steady time, from any start.
using Duration = std::chrono::microseconds;

/// What runs a loop's tasks: a thread, or the simulator.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  virtual Duration steady_now() const = 0;
  /// From any thread: whether the caller is on this loop.
  virtual bool is_current() const = 0;
  /// From any thread. Never runs `task` inline. The tasks of one caller run in order.
  virtual void post(Task task) = 0;
  /// Runs `task` at that time, in place of the one that an earlier call gave.
  virtual void wake_at(Duration time, Task task) = 0;
};

}  // namespace sibila::cluster
