#include "base/worker.h"

#include <pthread.h>

namespace sibila {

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
