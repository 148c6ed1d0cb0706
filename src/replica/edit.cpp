#include "replica/edit.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "store/checksum.h"

namespace sibila::replica {
namespace {

/// A round holds its locks for some microseconds, unless it waits for the disk. A thread that must not block
/// tries this often.
constexpr int kTriesForLock = 200;

}  // namespace

std::size_t PartitionLocks::lock_of(store::TableId table, BytesView partition) {
  return store::checksum(partition, table) % kCount;
}

void PartitionLocks::lock(std::size_t lock) {
  while (!try_lock(lock)) taken_[lock].wait(1, std::memory_order_relaxed);
}

void PartitionLocks::unlock(std::size_t lock) {
  taken_[lock] = 0;
  taken_[lock].notify_all();
}

void LockSet::insert(std::size_t lock) {
  if (!is_member_[lock]) members_.push_back(lock);
  is_member_[lock] = true;
}

void LockSet::clear() {
  for (const std::size_t lock : members_) is_member_[lock] = false;
  members_.clear();
}

void Edit::Buffers::clear() {
  constexpr std::size_t kMostKept = 64 << 10;
  of_job.clear_keeping(kMostKept);
  pending.clear_keeping(kMostKept);
  pending_locks.clear();
  clear_keeping(wanted, kMostKept);
}

bool Edit::is_pending(std::size_t lock) {
  for (store::BatchReader reader(BytesView(pending_.bytes).substr(pending_noted_)); reader.next_partition();)
    pending_locks_.insert(PartitionLocks::lock_of(reader.table(), reader.partition()));
  pending_noted_ = pending_.bytes.size();
  return pending_locks_.contains(lock);
}

Result<store::Snapshot*> Edit::lock(store::TableId table, BytesView partition) {
  const std::size_t wanted = PartitionLocks::lock_of(table, partition);
  wanted_.push_back(wanted);
  if (!held_.contains(wanted)) {
    is_locked_out_ = !locks_.try_lock(wanted);
    if (is_locked_out_) return fail(ErrorCode::kOverloaded, "The partition is locked");
    held_.insert(wanted);
  }
  if (is_pending(wanted)) apply_pending();
  TRY(status_);
  snapshot_ = store_.snapshot();
  snapshot_->access.may_block = may_block_;
  return &*snapshot_;
}

// Nobody waits for a lock while holding a later one, or one for an earlier job. So there is no deadlock.
bool Edit::take_wanted_locks() {
  apply_pending();
  unlock_all();
  std::ranges::sort(wanted_);
  for (const std::size_t wanted : wanted_) {
    if (held_.contains(wanted)) continue;
    if (may_block_) locks_.lock(wanted);
    for (int tries = 1; !may_block_ && !locks_.try_lock(wanted); ++tries) {
      if (tries == kTriesForLock) return false;
      std::this_thread::yield();
    }
    held_.insert(wanted);
  }
  return true;
}

std::optional<Result<>> Edit::run(std::move_only_function<Result<>(Edit&)>& job) {
  constexpr std::size_t kLargestPending = 1 << 20;
  constexpr std::size_t kMostHeld = 16;
  wanted_.clear();
  while (true) {
    batch.clear();
    requires_sync_ = is_locked_out_ = false;
    Result<> outcome = job(*this);
    const bool is_cold = snapshot_ && snapshot_->access.would_block;
    snapshot_.reset();
    if (is_cold || (is_locked_out_ && !take_wanted_locks())) return std::nullopt;
    if (is_locked_out_) continue;
    if (outcome) add_to_pending();
    if (pending_.bytes.size() >= kLargestPending || held_.members().size() >= kMostHeld) {
      apply_pending();
      unlock_all();
    }
    return outcome;
  }
}

void Edit::add_to_pending() {
  if (pending_.empty()) pending_.bytes.swap(batch.bytes);
  pending_.bytes += batch.bytes;
  pending_.clock = std::max(pending_.clock, batch.clock);
  batch.clear();
}

Result<> Edit::commit() {
  add_to_pending();
  apply_pending();
  return status_;
}

void Edit::apply_pending() {
  if (status_ && !pending_.empty()) status_ = store_.apply(pending_);
  pending_.clear();
  pending_noted_ = 0;
  pending_locks_.clear();
}

void Edit::unlock_all() {
  for (const std::size_t held : held_.members()) locks_.unlock(held);
  held_.clear();
}

Result<> Edit::finish() {
  apply_pending();
  unlock_all();
  return status_;
}

}  // namespace sibila::replica
