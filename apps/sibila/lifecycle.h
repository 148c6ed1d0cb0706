#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <optional>
#include <string_view>

#include "base/result.h"

namespace sibila::app {

/// What a server's main thread waits for: that its node is ready or has ended, and the signals that stop it.
/// Those are SIGINT, SIGTERM and, except under nohup, SIGHUP. Make it before any thread starts, so that only
/// this takes them.
class Lifecycle {
 public:
  Lifecycle();

  /// Takes the end of the process that started this one for a SIGTERM.
  void end_with_parent();

  /// From any thread.
  void note_ready();
  void note_end(Result<> outcome);

  bool ends_within(std::chrono::milliseconds time);
  /// False if the end comes first.
  bool await_ready();
  /// Tells whoever started this process where to connect.
  void print_ready_line(std::string_view url);
  /// The node's own end; nothing after a signal.
  std::optional<Result<>> await_end();

 private:
  void wait();
  void take(int signal);

  sigset_t signals_{};
  pthread_t thread_ = pthread_self();
  std::atomic<bool> is_ready_ = false;
  std::atomic<bool> is_over_ = false;
  std::mutex mutex_;
  std::optional<Result<>> end_;
  std::optional<pid_t> parent_;
};

}  // namespace sibila::app
