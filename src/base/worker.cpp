#include "base/worker.h"

#include <algorithm>
#include <chrono>
#include <optional>

#include <pthread.h>

namespace sibila {
namespace {

using Steady = std::chrono::steady_clock;

thread_local std::optional<Steady::time_point> gives_way_at;

}  // namespace

// A nice value would not do: even then, a thread that has been woken waits for the kernel's next tick.
void give_way() {
  constexpr std::chrono::microseconds kShortestTurn(30);
  constexpr int kLongestWaitForEachTurn = 2;
  if (!gives_way_at) return;
  const Steady::time_point before = Steady::now();
  if (before < *gives_way_at) return;
  std::this_thread::yield();
  const Steady::time_point after = Steady::now();
  gives_way_at =
      after + std::max<Steady::duration>(kShortestTurn, (after - before) / kLongestWaitForEachTurn);
}

void name_this_thread(const std::string& name) {
  pthread_setname_np(pthread_self(), name.substr(0, 15).c_str());
}

void Worker::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void Worker::post(Task task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  if (idle_ > 0) wake_.notify_one();
  if (idle_ < tasks_.size() && threads_.size() < max_threads_ && !stopping_)
    threads_.emplace_back([this] { run(); });
}

void Worker::run() {
  name_this_thread(name_);
  if (priority_ == Priority::kLow) gives_way_at = Steady::now();
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    wake_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    --idle_;
    if (tasks_.empty()) return;
    {
      Task task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      const Turn turn;
      task();
    }
    lock.lock();
  }
}

}  // namespace sibila
