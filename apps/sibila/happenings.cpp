#include "happenings.h"

namespace sibila::app {

Happenings::Happenings() {
  sigemptyset(&signals_);
  for (const int signal : {SIGINT, SIGTERM, SIGUSR2}) sigaddset(&signals_, signal);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

void Happenings::note_ready() {
  is_ready_ = true;
  pthread_kill(thread_, SIGUSR2);
}

void Happenings::note_end(Result<> outcome) {
  const std::lock_guard lock(mutex_);
  end_ = std::move(outcome);
  is_over_ = true;
  pthread_kill(thread_, SIGUSR2);
}

void Happenings::wait() {
  int received = 0;
  sigwait(&signals_, &received);
  if (received != SIGUSR2) is_over_ = true;
}

bool Happenings::ends_within(std::chrono::milliseconds time) {
  const timespec wait{time.count() / 1000, time.count() % 1000 * 1'000'000};
  const int received = sigtimedwait(&signals_, nullptr, &wait);
  if (received == SIGINT || received == SIGTERM) is_over_ = true;
  return is_over_;
}

bool Happenings::await_ready() {
  while (!is_ready_ && !is_over_) wait();
  return !is_over_;
}

std::optional<Result<>> Happenings::await_end() {
  while (!is_over_) wait();
  const std::lock_guard lock(mutex_);
  return end_;
}

}  // namespace sibila::app
