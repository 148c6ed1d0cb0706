#pragma once

#include <atomic>
#include <bitset>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/result.h"
#include "base/turn.h"
#include "base/worker.h"
#include "storage/storage.h"

namespace sibila::replica {

enum class SyncMode {
  kAlways,    ///< A write is on disk before it is acknowledged.
  kPeriodic,  ///< It outlives the process at once, and a power cut within a second.
};

/// Runs a sync at some later time, for a writer that has no thread to do so.
using SyncScheduler = std::function<void(Task)>;

/// What a job of the writer works with.
class Edit {
 public:
  /// Applied whole if the job succeeds.
  storage::Batch batch;

  /// A view that shows what earlier jobs did to `family`, but not this job's batch.
  storage::View& view(storage::Family family);
  /// Likewise for the keys that share the storage prefix of `key`, and no others. It mostly spares a write.
  storage::View& view(storage::Family family, BytesView key);
  /// Applies the batch so far, for a job whose next step must follow it.
  Result<> commit();
  /// Holds this job's answer until all that it has seen is synced, whatever its durability.
  void require_sync() { requires_sync_ = true; }
  /// How many batches the store has refused. A job that succeeds may yet be in one.
  std::uint64_t failed_batches() const { return failed_batches_; }

 private:
  friend class Writer;
  explicit Edit(storage::Storage& storage) : storage_(storage), view_(storage.latest()) {}

  static constexpr std::size_t kPrefixBits = 1 << 14;

  void add_to_pending();
  void write_pending();

  storage::Storage& storage_;
  std::unique_ptr<storage::View> view_;
  storage::Batch pending_;
  /// By their hashes.
  std::bitset<kPrefixBits> pending_prefixes_;
  Result<> status_;
  bool requires_sync_ = false;
  std::uint64_t failed_batches_ = 0;
  /// How many batches have gone to the store. Each is counted before a reader can see it.
  std::atomic<std::uint64_t> batches_ = 0;
};

/// Runs all changes to a store, one at a time. It has no thread of its own: whichever thread submits a job
/// and finds the writer free runs all that wait, at the end of its Turn, as one batch and one sync.
class Writer {
 public:
  /// May run again if it failed as storage::cold().
  using Job = std::move_only_function<Result<>(Edit&)>;

  /// Jobs that are kAsConfigured are refused when the disk is nearly full.
  enum class Durability { kNone, kAsConfigured, kSynced };

  /// Without `threaded`, all work happens inside submit(), but for the syncs if there is a scheduler.
  Writer(storage::Storage& storage, SyncMode mode, bool threaded, SyncScheduler schedule_sync);
  /// Finishes the jobs that were submitted.
  ~Writer();

  void submit(Job job, Durability durability, Completion<> done);
  /// Completes once all that a reader could have seen by now is synced: at once, if it already is.
  void await_sync(Completion<> done);

 private:
  struct Entry {
    Job job;
    Durability durability;
    Completion<> done;
    Result<> outcome;
  };
  using Entries = std::deque<Entry>;

  void drain_here();
  void drain(bool may_block);
  /// False if it stopped at a job that has to block.
  bool run_round(bool may_block);
  void finish(Entries& entries);
  void request_sync();
  /// Syncs the rounds that have finished, and answers the jobs that waited for that.
  void sync();
  void sync_in_background();

  storage::Storage& storage_;
  const SyncMode mode_;
  const bool threaded_;
  const SyncScheduler schedule_sync_;

  std::mutex mutex_;
  Entries queued_;
  bool drain_planned_ = false;
  bool draining_ = false;

  // The draining thread's own.
  Entries running_;
  Edit edit_;

  std::mutex sync_mutex_;
  std::condition_variable sync_wanted_;
  Entries unsynced_;
  bool log_is_dirty_ = false;
  /// Counts of batches: synced_batches_ <= finished_batches_ <= edit_.batches_.
  std::uint64_t finished_batches_ = 0;
  std::atomic<std::uint64_t> synced_batches_ = 0;
  bool stopping_ = false;
  std::thread syncer_;

  Worker blocking_drainer_{"writer", 1};
};

}  // namespace sibila::replica
