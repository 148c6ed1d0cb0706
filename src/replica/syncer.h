#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "base/turn.h"
#include "store/store.h"

namespace sibila::replica {

enum class SyncMode {
  kAlways,    ///< A write is on disk before it is acknowledged.
  kPeriodic,  ///< It outlives the process at once, and a power cut within a second.
};

/// Runs a sync at some later time, for a replica that has no thread to do so.
using SyncScheduler = std::function<void(Task)>;

/// Group commit: one sync of the log answers all who have come to wait since the last one began. With nobody
/// waiting, it syncs once a second. Safe to share between threads.
class Syncer {
 public:
  struct Waiter {
    Completion<> done;
    /// What `done` hears if the sync succeeds.
    Result<> outcome;
  };

  /// Without `threaded` it syncs when the scheduler says, or else at once.
  Syncer(store::Store& store, bool threaded, SyncScheduler schedule);
  ~Syncer() { stop(); }
  /// Answers those who still wait. Nobody may come afterwards.
  void stop();

  /// Answers them once all that has been applied by now is synced.
  void add(std::vector<Waiter> waiters);
  /// Likewise, but at once if it already is.
  void await_sync(Completion<> done);

 private:
  void sync();
  void sync_in_background();

  store::Store& store_;
  const bool threaded_;
  const SyncScheduler schedule_;
  std::mutex mutex_;
  std::condition_variable wanted_;
  std::vector<Waiter> waiters_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace sibila::replica
