#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "cluster/scheduler.h"
#include "net/event_loop.h"

namespace sibila::node {

/// Runs coroutines' tasks on an event loop. It must last until the loop has run what was posted to it.
class LoopScheduler final : public cluster::Scheduler {
 public:
  explicit LoopScheduler(net::EventLoop& loop) : loop_(loop), timer_(std::in_place, loop) {}

  cluster::Duration steady_now() const override;
  bool is_current() const override { return loop_.is_current(); }
  void post(Task task) override;
  void wake_at(cluster::Duration time, Task task) override;

  /// These two are for the loop. No task or timer runs after this.
  void stop();
  bool is_stopped() const { return is_stopped_; }

 private:
  void run_own_tasks();
  void run_others_tasks();

  net::EventLoop& loop_;

  // The loop's own.
  std::optional<net::Timer> timer_;
  bool is_stopped_ = false;
  /// The tasks that it has posted to itself, which need no lock and no system call.
  std::vector<Task> own_tasks_;
  bool is_own_run_due_ = false;
  std::vector<Task> running_;

  alignas(64) std::mutex mutex_;
  std::vector<Task> others_tasks_;
};

}  // namespace sibila::node
