#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "base/result.h"
#include "base/turn.h"

namespace sibila::net {

/// A thread that runs tasks and the callbacks of timers, streams and listeners, each inside a Turn.
/// Those objects belong to one loop: use and destroy them on it, and before it is destroyed.
class EventLoop {
 public:
  /// `name` is the thread's, as `top` shows it.
  static Result<std::unique_ptr<EventLoop>> start(const std::string& name);
  /// Joins the thread, so never call it from there. Tasks that have not run are dropped.
  ~EventLoop();

  /// From any thread. Tasks run in order; those that wait together share one wake-up and one Turn.
  void post(Task task);
  /// Posts `task` and blocks until it has run. From any other thread.
  void run_and_wait(Task task);
  /// Whether the caller is on this loop's thread.
  bool is_current() const;

  struct State;
  State& state() { return *state_; }

 private:
  explicit EventLoop(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

class Timer {
 public:
  explicit Timer(EventLoop& loop);
  ~Timer();
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  /// Runs `task` once after `delay`, in place of any that waits. The task may restart or destroy the timer.
  void start(std::chrono::nanoseconds delay, Task task);
  /// After this, or destruction, the waiting task never runs.
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace sibila::net
