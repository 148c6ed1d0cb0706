#include "storage/run_cache.h"

#include <mutex>
#include <utility>

namespace sibila::storage {
namespace {

constexpr std::size_t kKeysInFirstRun = 16;
constexpr std::size_t kKeysInLongestRun = 1024;
constexpr std::size_t kRunGrowth = 4;
/// What a load costs beside its keys, counted in lookups.
constexpr std::size_t kMissesForAnyLoad = 4;

/// With its entry, and what the allocator rounds up.
std::size_t weight_of(const Run& run) {
  return 160 + run.memory() + run.memory() / 8;
}

}  // namespace

void RunCache::begin_write(const Batch& batch) {
  if (!batch.touches(Family::kLive)) return;
  const Epoch next = epoch_ + 1;
  batch.for_each([&](Batch::Operation /*operation*/, Family family, BytesView key, BytesView /*value*/) {
    if (family != Family::kLive) return;
    Slot& slot = slot_of(Prefix(key));
    // The write itself publishes this, to any snapshot that shows it.
    slot.written_at.store(next, std::memory_order_relaxed);
    slot.misses.store(0, std::memory_order_relaxed);
  });
}

RunPtr RunCache::find(BytesView prefix, Epoch epoch) {
  const Prefix wanted(prefix);
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(wanted);
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  if (slot_of(wanted).written_at > std::min(epoch, entry.epoch)) return nullptr;
  std::atomic_ref(entry.is_used).store(true, std::memory_order_relaxed);
  return entry.run;
}

void RunCache::note_miss(BytesView prefix, const Run* known, View& snapshot, Epoch epoch) {
  const std::size_t keys = known != nullptr ? known->size() * kRunGrowth : kKeysInFirstRun;
  if (known != nullptr && (!known->may_grow() || keys > kKeysInLongestRun)) return;
  const Prefix wanted(prefix);
  Slot& slot = slot_of(wanted);
  // A vote by majority: a miss of another prefix cancels one of the contender's.
  const auto name = static_cast<std::uint32_t>(wanted.hash() / kSlots);
  std::uint32_t misses = slot.misses.load(std::memory_order_relaxed);
  if (misses == 0) slot.contender.store(name, std::memory_order_relaxed);
  const bool contends = misses == 0 || slot.contender.load(std::memory_order_relaxed) == name;
  misses = contends ? misses + 1 : misses - 1;
  const bool is_due = contends && misses >= kMissesForAnyLoad + keys / kKeysForAMiss;
  slot.misses.store(is_due ? 0 : misses, std::memory_order_relaxed);
  if (!is_due || slot.written_at > epoch) return;
  // The read itself will meet any failure that concerns it.
  if (Result<RunPtr> run = Run::load(snapshot, prefix, keys)) keep(wanted, *std::move(run), epoch);
}

void RunCache::keep(const Prefix& prefix, RunPtr run, Epoch epoch) {
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = entries_.try_emplace(prefix);
  Entry& entry = place->second;
  if (is_new) turns_.push_back(prefix);
  size_ += weight_of(*run) - (is_new ? 0 : weight_of(*entry.run));
  entry.run = std::move(run);
  entry.epoch = epoch;
  while (size_ > capacity_) pass_first(!std::exchange(entries_.at(turns_.front()).is_used, false));
  report_size();
}

void RunCache::pass_first(bool frees) {
  if (frees) {
    size_ -= weight_of(*entries_.at(turns_.front()).run);
    entries_.erase(turns_.front());
  } else {
    turns_.push_back(turns_.front());
  }
  turns_.pop_front();
}

void RunCache::prune() {
  // A part at a time, since readers wait meanwhile.
  constexpr std::size_t kMostVisited = 20'000;
  const std::lock_guard lock(mutex_);
  for (std::size_t left = std::min(turns_.size(), kMostVisited); left > 0; --left)
    pass_first(slot_of(turns_.front()).written_at > entries_.at(turns_.front()).epoch);
  report_size();
}

void RunCache::report_size() {
  const std::size_t rounded = size_ >> 20 << 20;
  if (reported_size_.exchange(rounded) != rounded) on_resize_(rounded);
}

}  // namespace sibila::storage
