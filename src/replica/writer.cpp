#include "replica/writer.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace sibila::replica {
namespace {

constexpr std::chrono::seconds kSyncPeriod{1};
constexpr std::size_t kMaxBatchBytes = 1 << 20;
/// A thread that has other duties runs this many rounds, then hands over.
constexpr int kRoundsOnCaller = 4;

}  // namespace

storage::View& Edit::view(storage::Family family) {
  if (pending_.touches(family)) write_pending();
  return *view_;
}

storage::View& Edit::view(storage::Family family, BytesView key) {
  return pending_prefixes_[storage::Prefix(key).hash() % kPrefixBits] ? view(family) : *view_;
}

void Edit::add_to_pending() {
  batch.for_each(
      [this](storage::Batch::Operation /*operation*/, storage::Family /*family*/, BytesView key,
             BytesView /*value*/) { pending_prefixes_[storage::Prefix(key).hash() % kPrefixBits] = true; });
  pending_.append(batch);
  batch.clear();
}

Result<> Edit::commit() {
  add_to_pending();
  write_pending();
  return status_;
}

void Edit::write_pending() {
  if (pending_.empty()) return;
  ++batches_;
  if (status_) status_ = storage_.write(pending_);
  if (!status_) ++failed_batches_;
  pending_.clear();
  pending_prefixes_.reset();
}

Writer::Writer(storage::Storage& storage, SyncMode mode, bool threaded, SyncScheduler schedule_sync)
    : storage_(storage),
      mode_(mode),
      threaded_(threaded),
      schedule_sync_(std::move(schedule_sync)),
      edit_(storage) {
  if (threaded) syncer_ = std::thread([this] { sync_in_background(); });
}

Writer::~Writer() {
  if (!threaded_) return;
  blocking_drainer_.stop();
  {
    const std::lock_guard lock(sync_mutex_);
    stopping_ = true;
  }
  sync_wanted_.notify_one();
  syncer_.join();
}

void Writer::submit(Job job, Durability durability, Completion<> done) {
  {
    const std::lock_guard lock(mutex_);
    queued_.push_back({std::move(job), durability, std::move(done)});
    if (draining_ || std::exchange(drain_planned_, true)) return;
  }
  Turn::defer([this] { drain_here(); });
}

void Writer::await_sync(Completion<> done) {
  if (synced_batches_ >= edit_.batches_) return done({});
  // It runs after every job whose batch is visible, so its sync covers them.
  submit([](Edit&) { return Result<>(); }, Durability::kSynced, std::move(done));
}

void Writer::drain_here() {
  {
    const std::lock_guard lock(mutex_);
    drain_planned_ = false;
    draining_ = true;
  }
  drain(!threaded_);
}

void Writer::drain(bool may_block) {
  for (int round = 0;; ++round) {
    if (running_.empty()) {
      const std::lock_guard lock(mutex_);
      running_.swap(queued_);
      draining_ = !running_.empty();
      if (!draining_) return;
    }
    // Handing over also ends this thread's Turn, which is when the round's replies leave.
    const bool may_go_on =
        !threaded_ || (may_block ? round == 0 : round < kRoundsOnCaller && !storage_.is_stalled());
    if (!may_go_on || !run_round(may_block)) return blocking_drainer_.post([this] { drain(true); });
  }
}

bool Writer::run_round(bool may_block) {
  edit_.view_->may_block = may_block;
  edit_.status_ = {};
  const Result<> room = storage_.check_room();
  Entries finished;
  for (; !running_.empty(); running_.pop_front()) {
    Entry& entry = running_.front();
    edit_.batch.clear();
    edit_.requires_sync_ = false;
    entry.outcome = room || entry.durability != Durability::kAsConfigured ? entry.job(edit_) : room;
    if (!entry.outcome && storage::is_cold(entry.outcome.error())) break;
    if (edit_.requires_sync_) entry.durability = Durability::kSynced;
    if (entry.outcome) edit_.add_to_pending();
    if (edit_.pending_.byte_size() > kMaxBatchBytes) edit_.write_pending();
    entry.job = nullptr;
    finished.push_back(std::move(entry));
  }
  edit_.write_pending();
  finish(finished);
  return running_.empty();
}

void Writer::finish(Entries& entries) {
  const auto awaits_sync = [this](const Entry& entry) {
    return entry.durability == Durability::kSynced ||
           (entry.durability == Durability::kAsConfigured && mode_ == SyncMode::kAlways);
  };
  const bool any_awaits = std::ranges::any_of(entries, awaits_sync);
  Result<> status = edit_.status_;
  if (status && mode_ == SyncMode::kPeriodic) status = storage_.flush_log();
  {
    const std::lock_guard lock(sync_mutex_);
    log_is_dirty_ = true;
    finished_batches_ = edit_.batches_;
    for (Entry& entry : entries) {
      if (status && awaits_sync(entry)) unsynced_.push_back(std::exchange(entry, {}));
    }
  }
  if (any_awaits) request_sync();
  for (Entry& entry : entries) {
    if (entry.done) entry.done(status ? std::move(entry.outcome) : status);
  }
}

void Writer::request_sync() {
  if (threaded_) return sync_wanted_.notify_one();
  if (schedule_sync_) return schedule_sync_([this] { sync(); });
  sync();
}

void Writer::sync() {
  Entries covered;
  std::uint64_t batches = 0;
  {
    const std::lock_guard lock(sync_mutex_);
    if (!std::exchange(log_is_dirty_, false)) return;
    covered.swap(unsynced_);
    batches = finished_batches_;
  }
  const Result<> synced = storage_.sync();
  if (synced) synced_batches_ = batches;
  const Turn turn;
  for (Entry& entry : covered) entry.done(synced ? entry.outcome : synced);
}

void Writer::sync_in_background() {
  name_this_thread("sync");
  for (bool last = false; !last;) {
    {
      std::unique_lock lock(sync_mutex_);
      sync_wanted_.wait_for(lock, kSyncPeriod, [this] { return stopping_ || !unsynced_.empty(); });
      last = stopping_;
    }
    sync();
  }
}

}  // namespace sibila::replica
