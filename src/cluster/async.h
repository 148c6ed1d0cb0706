#pragma once

#include <coroutine>
#include <optional>
#include <utility>

#include "base/result.h"
#include "base/turn.h"

namespace sibila::cluster {
namespace detail {

/// Each thread keeps the memory of some frames that have ended, since a request has a dozen.
void* allocate_frame(std::size_t size);
void free_frame(void* frame, std::size_t size);

struct Frame {
  static void* operator new(std::size_t size) { return allocate_frame(size); }
  static void operator delete(void* frame, std::size_t size) { free_frame(frame, size); }

  std::coroutine_handle<> waiter = std::noop_coroutine();
  /// The waiter's frame, if a failure here ends that too.
  Frame* heir = nullptr;
  std::optional<Error> error;
  Task on_end;

  /// What runs now that this frame has ended. The frames that a failure passes are never resumed.
  std::coroutine_handle<> end() {
    Frame* frame = this;
    for (; frame->error && frame->heir != nullptr; frame = frame->heir)
      frame->heir->error = std::move(frame->error);
    if (frame->on_end) frame->on_end();
    return frame->waiter;
  }
};

template <typename T>
struct AwaitedResult {
  Result<T> result;
  Frame& frame;

  bool await_ready() const { return result.has_value(); }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*self*/) {
    frame.error = std::move(result).error();
    return frame.end();
  }
  T await_resume() { return *std::move(result); }
};

}  // namespace detail

/// A coroutine that gives a T or fails. It starts when it is awaited, and is destroyed with this object.
///
/// Inside one, `co_await` does what TRY does elsewhere, for an Async and for a Result alike: it gives the
/// value, or ends the coroutine with the error. `co_await work.attempt()` gives the Result instead.
template <typename T = void>
class [[nodiscard]] Async {
 public:
  using Value = T;

  struct promise_type : detail::Frame {  // NOLINT(readability-identifier-naming)
                                         /// Unless it has failed.
    std::optional<Result<T>> value;

    Async get_return_object() { return Async(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    auto final_suspend() noexcept {
      struct Ending : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle self) noexcept { return self.promise().end(); }
      };
      return Ending();
    }
    void unhandled_exception() { std::terminate(); }

    template <typename U = Result<T>>
    void return_value(U&& result) {
      if (!value.emplace(std::forward<U>(result))) error = std::move(*value).error();
    }

    template <typename U>
    auto await_transform(Result<U> result) {
      return detail::AwaitedResult<U>{std::move(result), *this};
    }
    template <typename U>
    auto await_transform(Async<U> work) {
      return typename Async<U>::template Awaiter<true>{std::move(work), this};
    }
    template <typename Awaiter>
      requires requires(Awaiter awaiter) { awaiter.await_ready(); }
    Awaiter await_transform(Awaiter awaiter) {
      return awaiter;
    }
  };

  template <bool kPassesFailureOn>
  struct Awaiter;

  Async(Async&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Async() {
    if (handle_) handle_.destroy();
  }

  Awaiter<false> attempt() && { return {std::move(*this), nullptr}; }

  /// For the Runtime: runs it with nobody awaiting it. `on_end` must not destroy it.
  void start(Task on_end) {
    handle_.promise().on_end = std::move(on_end);
    handle_.resume();
  }
  Result<T> take_result() {
    promise_type& promise = handle_.promise();
    if (promise.error) return Failure(*std::move(promise.error));
    return *std::move(promise.value);
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Async(Handle handle) : handle_(handle) {}

  Handle handle_;
};

template <typename T>
template <bool kPassesFailureOn>
struct Async<T>::Awaiter {
  Async work;
  detail::Frame* heir;

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) {
    work.handle_.promise().waiter = waiter;
    work.handle_.promise().heir = heir;
    return work.handle_;
  }
  auto await_resume() {
    if constexpr (kPassesFailureOn) {
      return **std::move(work.handle_.promise().value);
    } else {
      return work.take_result();
    }
  }
};

}  // namespace sibila::cluster
