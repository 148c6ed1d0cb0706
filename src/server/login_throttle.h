#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "base/result.h"

namespace sibila::server {

/// Spaces out the attempts at a name from an address that has failed at it, over any number of connections.
/// Nobody else is slowed, so a guesser cannot lock a role out. Safe to share between threads.
class LoginThrottle {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// How long the attempt must wait, or kOverloaded. If it is admitted, end() must follow.
  Result<Time::duration> begin(const Bytes& address, std::string_view name, Time now);

  enum class Outcome { kRight, kWrong, kNotTried };
  void end(const Bytes& address, std::string_view name, Outcome outcome, Time now);

 private:
  struct Record {
    int failures = 0;
    Time next_turn;
  };

  std::mutex mutex_;
  std::map<Bytes, int> under_way_by_address_;
  /// Each costs its maker a hash and lasts a minute, which bounds their number.
  std::map<Bytes, Record> records_;
};

}  // namespace sibila::server
