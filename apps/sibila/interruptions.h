#pragma once

#include <atomic>
#include <csignal>

namespace sibila::app {

/// The first signal sets what this gives, so that the work can tidy up. A second of its kind ends the
/// process.
inline const std::atomic<bool>* catch_interruptions() {
  static std::atomic<bool> is_interrupted = false;
  struct sigaction action = {};
  action.sa_handler = [](int) { is_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return &is_interrupted;
}

}  // namespace sibila::app
