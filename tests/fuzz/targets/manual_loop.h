#pragma once

#include <deque>

#include "cluster/scheduler.h"

namespace sibila::fuzz {

/// A loop on its caller's thread, whose time passes only while nothing else is left to do.
class ManualLoop final : public cluster::Scheduler {
 public:
  cluster::Duration steady_now() const override { return now_; }
  bool is_current() const override { return true; }
  void post(Task task) override { tasks_.push_back(std::move(task)); }
  void wake_at(cluster::Duration time, Task task) override {
    alarm_time_ = time;
    alarm_ = std::move(task);
  }

  void run_until_idle() {
    while (!tasks_.empty() || alarm_) {
      if (tasks_.empty()) {
        now_ = std::max(now_, alarm_time_);
        tasks_.push_back(std::exchange(alarm_, nullptr));
      }
      Task task = std::move(tasks_.front());
      tasks_.pop_front();
      task();
    }
  }

 private:
  std::deque<Task> tasks_;
  cluster::Duration now_{};
  cluster::Duration alarm_time_{};
  Task alarm_;
};

}  // namespace sibila::fuzz
