#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"
#include "base/turn.h"

namespace sibila::cluster {

/// Steady time, from any start.
using Duration = std::chrono::microseconds;

/// The world around a node's cluster code: an event loop and TCP, or the simulator. All of that code runs on
/// the host's one thread.
class Host {
 public:
  virtual ~Host() = default;

  virtual Duration steady_now() const = 0;
  /// From any thread. Never runs `task` inline.
  virtual void post(Task task) = 0;
  /// Runs `task` at that time, in place of the one that an earlier call gave.
  virtual void wake_at(Duration time, Task task) = 0;
  /// The message may be lost, delayed, overtaken or repeated.
  virtual void send(const std::string& endpoint, Bytes message) = 0;
  /// Nothing has come from there for a while. After a cut link, a new connection is quicker than TCP's
  /// retries.
  virtual void reconnect(const std::string& endpoint) = 0;
  /// The endpoints that HOST:PORT stands for now, at least one. Without names, that is itself.
  virtual void resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) {
    done(std::vector{endpoint});
  }
};

}  // namespace sibila::cluster
