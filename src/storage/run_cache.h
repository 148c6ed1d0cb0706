#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <shared_mutex>

#include <boost/unordered/unordered_flat_map.hpp>

#include "storage/run.h"

namespace sibila::storage {

/// Keeps a Run for each prefix of the live family that is read often between its writes. A run is loaded, or
/// lengthened, once the reads that it would have served have cost about as much as that does. A write only
/// leaves its number in a table, which makes older runs void. Safe to share between threads, but for one
/// writer at a time.
class RunCache {
 public:
  /// Counts the batches that have been written.
  using Epoch = std::uint64_t;

  /// Walking this many keys costs about as much as a lookup, and so counts as one more miss.
  static constexpr std::size_t kKeysForAMiss = 32;

  /// `on_resize` hears of each change of size().
  RunCache(std::size_t capacity, std::function<void(std::size_t)> on_resize)
      : capacity_(capacity), on_resize_(std::move(on_resize)) {}

  /// Call these two around each write, whether it succeeds or not.
  void begin_write(const Batch& batch);
  void end_write() { ++epoch_; }

  /// A snapshot that is taken after this shows at least that epoch.
  Epoch epoch() const { return epoch_; }
  /// A run that agrees with a snapshot of that epoch, which has been taken; or null.
  RunPtr find(BytesView prefix, Epoch epoch);
  /// Counts a read of that snapshot which `known`, perhaps null, could not serve.
  void note_miss(BytesView prefix, const Run* known, View& snapshot, Epoch epoch);
  /// Frees the runs that are void.
  void prune();
  /// To the mebibyte.
  std::size_t size() const { return reported_size_; }

 private:
  static constexpr std::size_t kSlots = 1 << 15;

  /// Shared by the prefixes of one hash. Races on the last two only delay or hasten a load.
  struct Slot {
    std::atomic<Epoch> written_at = 0;
    std::atomic<std::uint32_t> contender = 0;
    std::atomic<std::uint32_t> misses = 0;
  };
  struct Entry {
    RunPtr run;
    Epoch epoch = 0;
    bool is_used = false;  ///< Readers set it atomically.
  };

  Slot& slot_of(const Prefix& prefix) { return slots_[prefix.hash() % kSlots]; }
  void keep(const Prefix& prefix, RunPtr run, Epoch epoch);
  /// Frees the first in turn, or makes it the last.
  void pass_first(bool frees);
  void report_size();

  const std::size_t capacity_;
  const std::function<void(std::size_t)> on_resize_;
  std::vector<Slot> slots_ = std::vector<Slot>(kSlots);
  std::atomic<Epoch> epoch_ = 0;

  std::shared_mutex mutex_;
  boost::unordered_flat_map<Prefix, Entry, Prefix::Hash> entries_;
  std::deque<Prefix> turns_;  ///< To be evicted.
  std::size_t size_ = 0;
  std::atomic<std::size_t> reported_size_ = 0;
};

}  // namespace sibila::storage
