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

/// For between the small pieces of a long task. A thread of low priority lets any other that waits for its
/// core run first, though it keeps a third of a busy core. Any other thread goes on.
void give_way();

/// Threads for work that may block, started when first needed. Each task runs inside a Turn.
class Worker {
 public:
  /// See give_way().
  enum class Priority { kUsual, kLow };

  Worker(std::string name, std::size_t max_threads, Priority priority = Priority::kUsual)
      : name_(std::move(name)), max_threads_(max_threads), priority_(priority) {}
  ~Worker() { stop(); }

  /// Waits for the tasks that were posted, and for those that they post. Nobody else may post after it.
  void stop();

  /// From any thread.
  void post(Task task);

 private:
  void run();

  std::string name_;
  std::size_t max_threads_;
  Priority priority_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> tasks_;
  std::size_t idle_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace sibila
