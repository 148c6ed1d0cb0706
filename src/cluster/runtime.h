#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>

#include <boost/container/small_vector.hpp>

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
    auto owned = std::make_unique<Running<T>>(std::move(work), std::move(done));
    Running<T>& running = *owned;
    const auto place = spawned_.insert(spawned_.end(), std::move(owned));
    running.work.start([this, place, &running] {
      host.post([this, place, &running] {
        Result<T> result = running.work.take_result();
        Completion<T> last = std::move(running.done);
        spawned_.erase(place);
        if (last) last(std::move(result));
      });
    });
  }

  /// The host must run none of its tasks afterwards.
  void stop();

  Host& host;

 private:
  struct Spawned {
    virtual ~Spawned() = default;
  };
  template <typename T>
  struct Running final : Spawned {
    Running(Async<T> started, Completion<T> on_end) : work(std::move(started)), done(std::move(on_end)) {}
    Async<T> work;
    Completion<T> done;
  };

  void run_timers();

  std::uint64_t last_id_ = 0;
  std::map<TimerId, Task> timers_;
  Duration armed_for_ = Duration::max();
  std::list<std::unique_ptr<Spawned>> spawned_;
};

/// Where callbacks leave values for one coroutine. Copies share one box, and may outlive the coroutine.
template <typename T>
class Mailbox {
  struct Box {
    boost::container::small_vector<T, 3> values;
    std::size_t taken = 0;
    std::coroutine_handle<> waiter;

    void add(T value) {
      values.push_back(std::move(value));
      if (waiter) std::exchange(waiter, {}).resume();
    }
  };

 public:
  explicit Mailbox(Runtime& runtime) : host_(&runtime.host) {}

  /// From any thread.
  void put(T value) const {
    host_->post([box = box_, moved = std::move(value)]() mutable { box->add(std::move(moved)); });
  }
  /// From a task or a timer of the host, outside any coroutine. The waiter runs inside this call.
  void hand_over(T value) const { box_->add(std::move(value)); }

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
