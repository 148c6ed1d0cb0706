#include "store/scheduler.h"

#include "base/machine.h"
#include "base/worker.h"
#include "store/memtable/memtable.h"

namespace sibila::store {
namespace {

constexpr std::chrono::milliseconds kTick{250};
constexpr std::chrono::seconds kCompactionTick{1};
/// So that one table's long step holds up no other.
constexpr std::size_t kFewestCompactors = 2;
constexpr std::size_t kMostCompactors = 4;

/// A log of this size is flushed once writes have paused, or once it is old: a start is then quick, and what
/// has expired in it leaves the disk.
constexpr std::uint64_t kLogWorthFlushing = 1 << 20;
constexpr Timestamp kPauseBeforeFlush = 10 * kMicrosPerSecond;
constexpr Timestamp kOldestLog = 600 * kMicrosPerSecond;

/// While one memtable is flushed, the next may grow to this.
std::size_t stalling_size(const Limits& limits) {
  return limits.memtable + limits.memtable / 4;
}

}  // namespace

void Scheduler::start() {
  is_running_ = true;
  parts_.compactor.is_cancelled = false;
  if (!parts_.options.is_threaded) return;
  // The last stop may have left work.
  wake_compactors();
  threads_.emplace_back([this] { flush_in_background(); });
  for (std::size_t i = 0; i < std::clamp(Machine::own().cores / 2, kFewestCompactors, kMostCompactors); ++i)
    threads_.emplace_back([this] { compact_in_background(); });
}

bool Scheduler::stop() {
  {
    const std::lock_guard lock(mutex_);
    if (!is_running_.exchange(false)) return false;
    parts_.compactor.is_cancelled = true;
    is_stalled_ = false;
  }
  flush_wanted_.notify_all();
  flush_ended_.notify_all();
  compaction_wanted_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  return true;
}

// Deletions that change nothing fill only the log, and a start has to replay it all.
bool Scheduler::is_full() const {
  const VersionPtr version = parts_.versions.current();
  const std::size_t limit = parts_.options.limits.memtable;
  return version->frozen || version->active->bytes() >= limit || parts_.log.bytes() >= 2 * limit;
}

void Scheduler::update_stall() {
  const std::lock_guard lock(mutex_);
  is_stalled_ =
      is_running_ && parts_.versions.current()->active->bytes() >= stalling_size(parts_.options.limits);
  if (!is_stalled_) flush_ended_.notify_all();
}

void Scheduler::note_applied(std::size_t memtable_bytes) {
  if (memtable_bytes < parts_.options.limits.memtable || !is_running_) return;
  if (!parts_.options.is_threaded) {
    Result<> done = flush();
    if (done) done = compact(Compactor::Idleness::kByClock);
    if (!done) note_failure("A flush or a compaction", done.error());
  } else if (!is_flush_wanted_ && !is_flush_wanted_.exchange(true)) {
    const std::lock_guard lock(mutex_);
    flush_wanted_.notify_one();
  }
  if (memtable_bytes >= stalling_size(parts_.options.limits)) update_stall();
}

Result<> Scheduler::await_flush() {
  if (!parts_.options.is_threaded) return is_stalled_ ? flush() : Result<>();
  std::unique_lock lock(mutex_);
  flush_ended_.wait(lock, [&] { return !is_stalled_ || !last_flush_; });
  return is_stalled_ ? last_flush_ : Result<>();
}

Result<> Scheduler::flush() {
  Result<> flushed = parts_.flusher.flush([this] { update_stall(); });
  parts_.room.look();
  update_stall();
  wake_compactors();
  const std::lock_guard lock(mutex_);
  last_flush_ = flushed;
  flush_ended_.notify_all();
  return flushed;
}

void Scheduler::wake_compactors() {
  const std::lock_guard lock(mutex_);
  ++wakings_;
  compaction_wanted_.notify_all();
}

Result<> Scheduler::compact(Compactor::Idleness idleness) {
  Result<bool> worked = true;
  while (worked.value_or(false)) {
    worked = parts_.compactor.step(idleness);
    if (!worked.value_or(false) ||
        parts_.versions.bytes_awaiting_commit() >= parts_.options.limits.least_segment)
      TRY(parts_.versions.commit());
  }
  parts_.room.look();
  TRY(std::move(worked));
  return {};
}

Result<> Scheduler::catch_up() {
  // Dropping and purging come first, since they may make the room that the flush needs.
  TRY(compact(Compactor::Idleness::kIdle));
  TRY(flush());
  return compact(Compactor::Idleness::kIdle);
}

void Scheduler::note_failure(std::string_view work, const Error& error) {
  // A stop makes compactions fail.
  if (is_running_) retries_.note_failure(work, error);
}

bool Scheduler::has_rested() {
  const Timestamp now = parts_.clock.now();
  const Sequence visible = parts_.writes.visible();
  if (visible != last_seen_ || last_seen_at_ == 0) last_seen_at_ = now;
  last_seen_ = visible;
  const bool is_short = parts_.log.bytes() < kLogWorthFlushing;
  if (is_short || short_log_seen_at_ == 0) short_log_seen_at_ = now;
  return !is_short && (std::abs(now - last_seen_at_) >= kPauseBeforeFlush ||
                       std::abs(now - short_log_seen_at_) >= kOldestLog);
}

void Scheduler::flush_in_background() {
  name_this_thread("flush");
  while (is_running_) {
    is_flush_wanted_ = false;
    parts_.room.look();
    if (!parts_.log.status()) static_cast<void>(parts_.log.write());
    const bool has_had_rest = has_rested();
    // Flushing a memtable that has only dropped tables writes nothing, and frees the log.
    const bool needs_room = !parts_.room.status() && parts_.log.bytes() >= kLogWorthFlushing;
    bool must_pause = parts_.compactor.is_behind();
    if (!must_pause && (is_full() || has_had_rest || needs_room)) {
      if (const Result<> flushed = flush(); !flushed) {
        note_failure("A flush", flushed.error());
        must_pause = true;
      }
    }
    std::unique_lock lock(mutex_);
    flush_wanted_.wait_for(lock, kTick, [&] { return !is_running_ || (is_flush_wanted_ && !must_pause); });
  }
}

void Scheduler::compact_in_background() {
  name_this_thread("compaction");
  std::unique_lock lock(mutex_);
  for (std::uint64_t seen = 0; is_running_;) {
    compaction_wanted_.wait_for(lock, kCompactionTick, [&] { return !is_running_ || wakings_ != seen; });
    if (!is_running_) break;
    seen = wakings_;
    lock.unlock();
    if (const Result<> done = compact(Compactor::Idleness::kByClock); !done)
      note_failure("A compaction", done.error());
    lock.lock();
  }
}

}  // namespace sibila::store
