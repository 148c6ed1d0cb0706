#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "base/result.h"
#include "base/worker.h"

/// Passwords, as bcrypt hashes that Cassandra reads and writes too. Only their first 72 bytes count.
namespace sibila::query::access {

/// These two take tens of milliseconds: call them on a Hasher.
Result<std::string> hash_password(std::string_view password);
/// With an empty `hash` it is false, after as much work as usual.
bool password_matches(std::string_view password, const std::string& hash);

/// For a hash that comes from outside.
Result<> check_hash(std::string_view hash);

/// Threads for hashing, behind a bounded queue.
class Hasher {
 public:
  Hasher(std::size_t threads, std::size_t most_waiting)
      : most_waiting_(most_waiting), worker_("hasher", threads) {}

  /// Calls `work` on one of the threads; or at once, with kOverloaded, if the queue is full.
  void submit(Completion<> work);

 private:
  const std::size_t most_waiting_;
  std::atomic<std::size_t> waiting_ = 0;
  Worker worker_;
};

}  // namespace sibila::query::access
