#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include <boost/container/small_vector.hpp>
#include <boost/intrusive/list.hpp>

#include "base/bytes.h"
#include "cluster/async.h"
#include "cluster/scheduler.h"

namespace sibila::cluster {

/// One loop's timers, and its coroutines that nobody awaits. Destroying it destroys them where they stand, as
/// a crash would. No coroutine ends so at any other time.
class Runtime {
 public:
  using TimerId = std::pair<Duration, std::uint64_t>;

  explicit Runtime(Scheduler& chosen) : host(chosen) {}
  ~Runtime() { stop(); }
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  Duration now() const { return host.steady_now(); }
  TimerId at(Duration time, Task task);
  TimerId after(Duration delay, Task task) { return at(now() + delay, std::move(task)); }
  void cancel(TimerId timer) { timers_.erase(timer); }
  Async<> sleep(Duration delay);

  /// Runs `work` until it first waits. `done` is never called inline.
  template <typename T>
  void spawn(Async<T> work, std::type_identity_t<Completion<T>> done = nullptr) {
    auto* running = new Running<T>(std::move(work), std::move(done));
    spawned_.push_back(*running);
    running->work.start([this, running] {
      host.post([running] {
        Result<T> result = running->work.take_result();
        Completion<T> last = std::move(running->done);
        delete running;
        if (last) last(std::move(result));
      });
    });
  }

  /// The host must run none of its tasks afterwards.
  void stop();

  Scheduler& host;

 private:
  /// It is owned by the list, and leaves that when it is deleted.
  struct Spawned
      : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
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
  boost::intrusive::list<Spawned, boost::intrusive::constant_time_size<false>> spawned_;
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
  Scheduler* host_;
  std::shared_ptr<Box> box_ = std::make_shared<Box>();
};

/// Calls `start` with a Completion, which any thread may call, and gives what that gets.
template <typename T = void, typename Start>
Async<T> completion_of(Runtime& runtime, Start start) {
  // The coroutine goes on in a task of its host, and no task runs once a coroutine may have been destroyed.
  struct Awaiter : std::suspend_always {
    Scheduler& host;
    Start& start;
    Result<T>& result;

    void await_suspend(std::coroutine_handle<> waiter) {
      start(Completion<T>([&its_host = host, waiter, &into = result](Result<T> outcome) {
        if (std::is_void_v<T> && outcome) return its_host.post([waiter] { waiter.resume(); });
        its_host.post([waiter, &into, moved = std::move(outcome)]() mutable {
          into = std::move(moved);
          waiter.resume();
        });
      }));
    }
  };
  Result<T> result;
  co_await Awaiter{{}, runtime.host, start, result};
  co_return result;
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

/// Lets coroutines take turns, in order of arrival, for each key. They may be on different loops.
class KeyedMutex {
 public:
  /// The turn lasts as long as what this gives. `runtime` is the caller's.
  Async<std::shared_ptr<void>> enter(Runtime& runtime, Bytes key);

 private:
  std::mutex mutex_;
  /// A key is here while its turn is taken, with those who wait.
  std::map<Bytes, std::list<Mailbox<bool>>> lines_;
};

}  // namespace sibila::cluster
