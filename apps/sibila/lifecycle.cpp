#include "lifecycle.h"

#include <iostream>

#include <sys/prctl.h>
#include <unistd.h>

namespace sibila::app {

Lifecycle::Lifecycle() {
  sigemptyset(&signals_);
  for (const int signal : {SIGINT, SIGTERM, SIGUSR2}) sigaddset(&signals_, signal);
  struct sigaction on_hangup{};
  ::sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) sigaddset(&signals_, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

// The kernel also sends the signal when only the thread that started this process ends, as those of a pool
// do. So the signal is SIGUSR2, which does no more than prompt a check of getppid().
void Lifecycle::end_with_parent() {
  parent_ = ::getppid();
  ::prctl(PR_SET_PDEATHSIG, SIGUSR2);
  take(SIGUSR2);
}

void Lifecycle::take(int signal) {
  const bool is_told_to_stop = signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
  if (is_told_to_stop || (parent_ && ::getppid() != parent_)) is_over_ = true;
}

void Lifecycle::note_ready() {
  is_ready_ = true;
  pthread_kill(thread_, SIGUSR2);
}

void Lifecycle::note_end(Result<> outcome) {
  const std::lock_guard lock(mutex_);
  end_ = std::move(outcome);
  is_over_ = true;
  pthread_kill(thread_, SIGUSR2);
}

void Lifecycle::wait() {
  int received = 0;
  sigwait(&signals_, &received);
  take(received);
}

bool Lifecycle::ends_within(std::chrono::milliseconds time) {
  const timespec wait{time.count() / 1000, time.count() % 1000 * 1'000'000};
  take(sigtimedwait(&signals_, nullptr, &wait));
  return is_over_;
}

bool Lifecycle::await_ready() {
  while (!is_ready_ && !is_over_) wait();
  return !is_over_;
}

void Lifecycle::print_ready_line(std::string_view url) {
  std::cout << "ready " << url << '\n' << std::flush;
  // A parent that ended before end_with_parent() sends no signal, but has closed the pipe.
  if (parent_ && !std::cout) is_over_ = true;
}

std::optional<Result<>> Lifecycle::await_end() {
  while (!is_over_) wait();
  const std::lock_guard lock(mutex_);
  return end_;
}

}  // namespace sibila::app
