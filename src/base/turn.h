#pragma once

#include <functional>
#include <vector>

#include "base/pooled.h"

namespace sibila {

using Task = std::move_only_function<void()>;

/// A stretch in which one thread handles many requests, such as all those of one socket read. Work that
/// is cheaper in bulk (draining the write queue, sending replies) is deferred to its end.
/// Turns nest; the outermost one runs the deferred tasks. Never block on deferred work inside a turn.
class Turn {
 public:
  Turn();
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  /// Runs `task` when this thread's turn ends, in order, or at once outside a turn. A task may defer more.
  static void defer(Task task);

 private:
  struct Deferred {
    void clear();

    std::vector<Task> tasks;
  };

  /// Null until there is one.
  Pooled<Deferred> deferred_;
};

}  // namespace sibila
