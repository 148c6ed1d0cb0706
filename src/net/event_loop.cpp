#include <future>
#include <utility>

#include "base/worker.h"
#include "net/asio_state.h"

namespace sibila::net {
namespace {

/// A Turn covers what is ready together, so that many connections share a batch and a sync.
constexpr int kCallbacksPerTurn = 64;

void run_loop(asio::io_context& io) {
  while (!io.stopped()) {
    const Turn turn;
    io.run_one();
    for (int left = kCallbacksPerTurn; left > 0 && io.poll_one() > 0;) --left;
  }
}

}  // namespace

EventLoop::EventLoop(std::unique_ptr<State> state) : state_(std::move(state)) {}

Result<std::unique_ptr<EventLoop>> EventLoop::start(const std::string& name) try {
  auto state = std::make_unique_for_overwrite<State>();
  state->thread = std::thread([&io = state->io, name] {
    name_this_thread(name);
    run_loop(io);
  });
  return std::unique_ptr<EventLoop>(new EventLoop(std::move(state)));
} catch (const std::exception& error) {
  return fail(ErrorCode::kIo, "Cannot start an event loop: {}", error.what());
}

EventLoop::~EventLoop() {
  state_->io.stop();
  state_->thread.join();
}

void EventLoop::post(Task task) {
  // The lock is held to the end: once the task can run, its owner may destroy this loop.
  const std::lock_guard lock(state_->mutex);
  state_->posted.push_back(std::move(task));
  if (state_->posted.size() > 1) return;
  asio::post(state_->io, [&state = *state_] {
    std::unique_lock taking(state.mutex);
    std::vector<Task> tasks = std::exchange(state.posted, {});
    taking.unlock();
    for (Task& next : tasks) next();
  });
}

void EventLoop::run_and_wait(Task task) {
  std::packaged_task<void()> packaged(std::move(task));
  const std::future<void> ran = packaged.get_future();
  post(std::move(packaged));
  ran.wait();
}

bool EventLoop::is_current() const {
  return std::this_thread::get_id() == state_->thread.get_id();
}

struct Timer::State {
  asio::steady_timer timer;
  Task task;
  std::uint64_t round = 0;
};

Timer::Timer(EventLoop& loop) : state_(std::make_shared<State>(asio::steady_timer(loop.state().io))) {}

Timer::~Timer() {
  cancel();
}

void Timer::start(std::chrono::nanoseconds delay, Task task) {
  state_->task = std::move(task);
  state_->timer.expires_after(delay);
  state_->timer.async_wait([state = state_, round = ++state_->round](SystemError) {
    if (round == state->round) std::exchange(state->task, nullptr)();
  });
}

void Timer::cancel() {
  ++state_->round;
  state_->task = nullptr;
  SystemError ignored;
  state_->timer.cancel(ignored);
}

}  // namespace sibila::net
