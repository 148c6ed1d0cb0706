#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/turn.h"

namespace sibila {

/// Gives the calling thread the name that `top` shows, cut to 15 bytes.
void name_this_thread(const std::string& name);

/// Threads for work that may block, started when first needed. Each task runs inside a Turn.
class Worker {
 public:
  Worker(std::string name, std::size_t max_threads) : name_(std::move(name)), max_threads_(max_threads) {}
  ~Worker() { stop(); }

  /// Waits for the tasks that were posted, and for those that they post. Nobody else may post after it.
  void stop();

  /// From any thread.
  void post(Task task);

 private:
  void run();

  std::string name_;
  std::size_t max_threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> tasks_;
  std::size_t idle_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace sibila
