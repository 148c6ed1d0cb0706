#pragma once

#include <thread>

#include "base/retry_log.h"
#include "store/compaction/flusher.h"
#include "store/room.h"

namespace sibila::store {

/// Decides when to flush and to compact, and has the threads that do. Safe to share between threads.
class Scheduler {
 public:
  struct Parts {
    LogWriter& log;
    VersionSet& versions;
    WritePath& writes;
    Flusher& flusher;
    Compactor& compactor;
    Room& room;
    const Clock& clock;
    const Options& options;
  };

  explicit Scheduler(Parts parts) : parts_(parts), retries_(parts.clock) {}
  ~Scheduler() { stop(); }

  void start();
  /// Gives whether it had been started. From then on compactions fail.
  bool stop();

  /// After each batch, with the size of the active memtable.
  void note_applied(std::size_t memtable_bytes);
  bool is_stalled() const { return is_stalled_; }
  Result<> await_flush();

  Result<> flush();
  Result<> catch_up();
  /// After a change that may have made work for the compactor.
  void wake_compactors();

 private:
  /// Until there is nothing to do. It commits as it goes, so that the inputs are freed.
  Result<> compact(Compactor::Idleness idleness);
  bool is_full() const;
  /// Whether the log is long enough, and old or idle enough, to be worth a flush before the memtable is full.
  bool has_rested();
  void update_stall();
  void note_failure(std::string_view work, const Error& error);
  void flush_in_background();
  void compact_in_background();

  const Parts parts_;
  RetryLog retries_;
  std::atomic<bool> is_running_ = false;
  std::atomic<bool> is_flush_wanted_ = false;
  std::atomic<bool> is_stalled_ = false;

  std::mutex mutex_;
  std::condition_variable flush_wanted_;
  std::condition_variable flush_ended_;
  std::condition_variable compaction_wanted_;
  std::uint64_t wakings_ = 0;
  Result<> last_flush_;
  std::vector<std::thread> threads_;

  // The flushing thread's own.
  Sequence last_seen_ = 0;
  Timestamp last_seen_at_ = 0;
  Timestamp short_log_seen_at_ = 0;
};

}  // namespace sibila::store
