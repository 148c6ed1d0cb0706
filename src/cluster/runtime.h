#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "cluster/async.h"
#include "cluster/host.h"

namespace sibila::cluster {

/// Timers, and the coroutines that nobody awaits. Destroying it destroys them where they stand, as a crash
/// would.
class Runtime {
 public:
  using TimerId = std::pair<Duration, std::uint64_t>;

  explicit Runtime(Host& chosen) : host(chosen) {}

  Duration now() const { return host.steady_now(); }
  TimerId after(Duration delay, Task task);
  void cancel(TimerId timer) { timers_.erase(timer); }
  Async<> sleep(Duration delay);

  /// Runs `work` until it first waits. `done` is never called inline.
  template <typename T>
  void spawn(Async<T> work, std::type_identity_t<Completion<T>> done = nullptr) {
    auto owned = std::make_shared<Async<T>>(std::move(work));
    Async<T>& running = *owned;
    const std::uint64_t id = ++last_id_;
    spawned_[id] = std::move(owned);
    running.start([this, id, &running, answer = std::move(done)]() mutable {
      host.post([this, id, result = running.take_result(), last = std::move(answer)]() mutable {
        spawned_.erase(id);
        if (last) last(std::move(result));
      });
    });
  }

  void stop();

  Host& host;

 private:
  void run_timers();

  std::uint64_t last_id_ = 0;
  std::map<TimerId, Task> timers_;
  Duration armed_for_ = Duration::max();
  std::map<std::uint64_t, std::shared_ptr<void>> spawned_;
};

/// Where callbacks leave values for one coroutine. Copies share one box, and may outlive the coroutine.
template <typename T>
class Mailbox {
  struct Box {
    std::vector<T> values;
    std::size_t taken = 0;
    std::coroutine_handle<> waiter;
  };

 public:
  explicit Mailbox(Runtime& runtime) : host_(&runtime.host) {}

  /// From any thread.
  void put(T value) const {
    host_->post([box = box_, moved = std::move(value)]() mutable {
      box->values.push_back(std::move(moved));
      if (box->waiter) std::exchange(box->waiter, {}).resume();
    });
  }

  class Next {
   public:
    explicit Next(std::shared_ptr<Box> box) : box_(std::move(box)) {}
    Next(Next&&) = default;
    ~Next() {
      if (box_) box_->waiter = {};
    }

    bool await_ready() const { return box_->taken < box_->values.size(); }
    void await_suspend(std::coroutine_handle<> waiter) { box_->waiter = waiter; }
    T await_resume() { return std::move(box_->values[box_->taken++]); }

   private:
    std::shared_ptr<Box> box_;
  };
  Next next() const { return Next(box_); }

 private:
  Host* host_;
  std::shared_ptr<Box> box_ = std::make_shared<Box>();
};

/// Calls `start` with a Completion, which any thread may call, and gives what that gets.
template <typename T = void, typename Start>
Async<T> completion_of(Runtime& runtime, Start start) {
  const Mailbox<Result<T>> box(runtime);
  start(Completion<T>([box](Result<T> result) { box.put(std::move(result)); }));
  co_return co_await box.next();
}

/// Runs them side by side to their ends, and gives their results in order.
template <typename T>
Async<std::vector<Result<T>>> results_of(Runtime& runtime, std::vector<Async<T>> all) {
  const Mailbox<std::pair<std::size_t, Result<T>>> box(runtime);
  for (std::size_t i = 0; i < all.size(); ++i)
    runtime.spawn(std::move(all[i]), [box, i](Result<T> result) { box.put({i, std::move(result)}); });
  std::vector<Result<T>> results(all.size());
  for (std::size_t left = all.size(); left > 0; --left) {
    auto [i, result] = co_await box.next();
    results[i] = std::move(result);
  }
  co_return results;
}

/// Lets coroutines take turns, in order of arrival, for each key.
class Turnstile {
 public:
  explicit Turnstile(Runtime& runtime) : runtime_(runtime) {}

  /// The turn lasts as long as what this gives.
  Async<std::shared_ptr<void>> enter(Bytes key);

 private:
  Runtime& runtime_;
  std::map<Bytes, std::deque<Mailbox<bool>>> lines_;
};

}  // namespace sibila::cluster
