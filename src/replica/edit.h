#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <optional>
#include <vector>

#include "base/pooled.h"
#include "store/store.h"

namespace sibila::replica {

/// Partitions share these locks by a hash of their tables and keys.
class PartitionLocks {
 public:
  /// Between its jobs a round holds at most 16, so with 16 threads about one job in 250 finds its lock taken.
  static constexpr std::size_t kCount = 32768;

  static std::size_t lock_of(store::TableId table, BytesView partition);

  bool try_lock(std::size_t lock) { return taken_[lock].exchange(1, std::memory_order_acquire) == 0; }
  void lock(std::size_t lock);
  void unlock(std::size_t lock);

 private:
  std::array<std::atomic<int>, kCount> taken_{};
};

/// Some of those locks.
class LockSet {
 public:
  bool contains(std::size_t lock) const { return is_member_[lock]; }
  std::span<const std::size_t> members() const { return members_; }

  void insert(std::size_t lock);
  void clear();

 private:
  std::bitset<PartitionLocks::kCount> is_member_;
  std::vector<std::size_t> members_;
};

/// What a job of the writer works with. One Edit serves a round: the jobs that one thread runs in a row,
/// whose changes go to the store as one batch.
class Edit {
  struct Buffers {
    void clear();

    store::Batch of_job;
    store::Batch pending;
    LockSet pending_locks;
    LockSet held;
    std::vector<std::size_t> wanted;
  };
  const Pooled<Buffers> buffers_ = Pool<Buffers>::take();

 public:
  /// Applied whole if the job succeeds.
  store::Batch& batch = buffers_->of_job;

  /// Locks a partition, or a key of a Section, until the job's batch is visible. The snapshot shows all that
  /// earlier jobs did there, but not this job's batch, and lasts until the next call. Jobs that read nothing
  /// take no lock. If it fails, return its error: the job will be run again.
  Result<store::Snapshot*> lock(store::TableId table, BytesView partition);
  /// The one that lock() gave last.
  store::Snapshot& last_snapshot() { return snapshot_.value(); }
  /// Holds this job's answer until all that it has seen is synced, whatever its durability.
  void require_sync() { requires_sync_ = true; }

  /// Whether an earlier job, whose changes are applied with this one's, has set Batch::clock.
  bool has_clock_floor() const { return pending_.clock != 0; }

  /// Applies the batch so far. Only for a job that runs alone, whose next step must follow it.
  Result<> commit();

 private:
  friend class Writer;

  Edit(store::Store& store, PartitionLocks& locks, bool may_block)
      : store_(store), locks_(locks), may_block_(may_block) {}
  ~Edit() { unlock_all(); }

  /// Gives nothing if the job has to wait for the disk or for a lock, and this thread must not.
  std::optional<Result<>> run(std::move_only_function<Result<>(Edit&)>& job);
  /// False if one is still held by another thread, after as long a wait as this one may make.
  bool take_wanted_locks();
  bool is_pending(std::size_t lock);
  void add_to_pending();
  void apply_pending();
  void unlock_all();
  /// Applies what is pending, and lets the locks go.
  Result<> finish();

  store::Store& store_;
  PartitionLocks& locks_;
  const bool may_block_;

  /// Of the jobs that have succeeded.
  store::Batch& pending_ = buffers_->pending;
  /// The locks of the partitions in its first `pending_noted_` bytes.
  LockSet& pending_locks_ = buffers_->pending_locks;
  std::size_t pending_noted_ = 0;
  LockSet& held_ = buffers_->held;
  /// The store's first refusal in this round.
  Result<> status_;

  // Of the current job.
  std::optional<store::Snapshot> snapshot_;
  std::vector<std::size_t>& wanted_ = buffers_->wanted;
  bool is_locked_out_ = false;
  bool requires_sync_ = false;
};

}  // namespace sibila::replica
