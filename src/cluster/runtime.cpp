#include "cluster/runtime.h"

namespace sibila::cluster {

Runtime::TimerId Runtime::at(Duration time, Task task) {
  const TimerId timer(time, ++last_id_);
  timers_.emplace(timer, std::move(task));
  if (timer.first < armed_for_) host.wake_at(armed_for_ = timer.first, [this] { run_timers(); });
  return timer;
}

void Runtime::run_timers() {
  while (!timers_.empty() && timers_.begin()->first.first <= now())
    timers_.extract(timers_.begin()).mapped()();
  armed_for_ = timers_.empty() ? Duration::max() : timers_.begin()->first.first;
  if (!timers_.empty()) host.wake_at(armed_for_, [this] { run_timers(); });
}

Async<> Runtime::sleep(Duration delay) {
  return completion_of(*this, [this, delay](Completion<> done) {
    after(delay, [wake = std::move(done)]() mutable { wake({}); });
  });
}

void Runtime::stop() {
  timers_.clear();
  spawned_.clear_and_dispose(std::default_delete<Spawned>());
}

Async<std::shared_ptr<void>> KeyedMutex::enter(Runtime& runtime, Bytes key) {
  std::unique_lock lock(mutex_);
  const auto [line, is_free] = lines_.try_emplace(std::move(key));
  const std::optional<Mailbox<bool>> called =
      is_free ? std::nullopt : std::optional(line->second.emplace_back(runtime));
  lock.unlock();
  if (called) co_await called->next();
  co_return std::shared_ptr<void>(nullptr, [this, own = line](void*) {
    const std::lock_guard leaving(mutex_);
    if (own->second.empty()) {
      lines_.erase(own);
    } else {
      own->second.front().put(true);
      own->second.pop_front();
    }
  });
}

}  // namespace sibila::cluster
