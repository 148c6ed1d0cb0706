#include "happenings.h"

#include <sys/prctl.h>
#include <unistd.h>

namespace sibila::app {

Happenings::Happenings() {
  sigemptyset(&signals_);
  for (const int signal : {SIGINT, SIGTERM, SIGUSR2}) sigaddset(&signals_, signal);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

// The signal also comes when only the parent's thread has ended, as those of a pool do. So it is one that
// just makes this look.
void Happenings::end_with_parent() {
  parent_ = ::getppid();
  ::prctl(PR_SET_PDEATHSIG, SIGUSR2);
  take(SIGUSR2);
}

void Happenings::take(int signal) {
  if (signal == SIGINT || signal == SIGTERM || (parent_ && ::getppid() != parent_)) is_over_ = true;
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
  take(received);
}

bool Happenings::ends_within(std::chrono::milliseconds time) {
  const timespec wait{time.count() / 1000, time.count() % 1000 * 1'000'000};
  take(sigtimedwait(&signals_, nullptr, &wait));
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
