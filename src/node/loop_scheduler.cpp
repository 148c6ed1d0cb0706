#include "node/loop_scheduler.h"

namespace sibila::node {

void LoopScheduler::stop() {
  is_stopped_ = true;
  timer_.reset();
}

cluster::Duration LoopScheduler::steady_now() const {
  return std::chrono::floor<cluster::Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

void LoopScheduler::post(Task task) {
  if (is_current()) {
    own_tasks_.push_back(std::move(task));
    if (!std::exchange(is_own_run_due_, true)) Turn::defer([this] { run_own_tasks(); });
    return;
  }
  const std::lock_guard lock(mutex_);
  others_tasks_.push_back(std::move(task));
  if (others_tasks_.size() == 1) loop_.post([this] { run_others_tasks(); });
}

/// A request is a chain of tasks, each posted by the last. Only a long chain, such as a scan, lets the loop
/// see to its sockets in between.
void LoopScheduler::run_own_tasks() {
  constexpr int kMostRounds = 8;
  if (is_stopped_) return;
  for (int round = 0; round < kMostRounds && !own_tasks_.empty(); ++round) {
    running_.swap(own_tasks_);
    for (Task& task : running_) std::exchange(task, nullptr)();
    running_.clear();
  }
  is_own_run_due_ = !own_tasks_.empty();
  if (is_own_run_due_) loop_.post([this] { run_own_tasks(); });
}

void LoopScheduler::run_others_tasks() {
  if (is_stopped_) return;
  {
    const std::lock_guard lock(mutex_);
    running_.swap(others_tasks_);
  }
  for (Task& task : running_) std::exchange(task, nullptr)();
  running_.clear();
}

void LoopScheduler::wake_at(cluster::Duration time, Task task) {
  if (!is_stopped_) timer_->start(time - steady_now(), std::move(task));
}

}  // namespace sibila::node
