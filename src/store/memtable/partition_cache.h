#pragma once

#include <atomic>

#include "store/checksum.h"
#include "store/memtable/partitions.h"

namespace sibila::store {

/// Leads from a hash to the partition that was last written under it, in one step. It may have forgotten a
/// partition, or give another, so the caller checks the key.
///
/// Only remember() needs the stripe's lock. So a writer can ask for the memory of many partitions at once,
/// before it locks the first.
class PartitionCache {
 public:
  static std::uint64_t hash_of(const TableKey& key) { return checksum(key.key.partition, key.table); }

  void prefetch(std::uint64_t hash) const {
    if (const Slot* slot = slot_of(hash)) __builtin_prefetch(slot);
  }

  MemoryPartition* guess(std::uint64_t hash) const {
    const Slot* slot = slot_of(hash);
    return slot != nullptr ? slot->load(std::memory_order_acquire) : nullptr;
  }

  /// For a partition that was there already, and that guess() has missed. So a table whose partitions are
  /// written once costs it nothing. It starts afresh at a larger size once it has missed a quarter of its
  /// slots' worth, until it has four slots for each of the stripe's `partitions`.
  void remember(Arena& arena, std::uint64_t hash, MemoryPartition& partition, std::size_t partitions) {
    const std::size_t size = size_.load(std::memory_order_relaxed);
    if (size < kSlotsForEach * partitions && ++misses_ > size / kSlotsForEach) {
      const std::size_t larger = std::max(kGrowth * size, kFewestSlots);
      slots_.store(arena.make_array<Slot>(larger), std::memory_order_release);
      size_.store(larger, std::memory_order_release);
    }
    slot_of(hash)->store(&partition, std::memory_order_release);
  }

 private:
  using Slot = std::atomic<MemoryPartition*>;
  static constexpr std::size_t kSlotsForEach = 4;
  static constexpr std::size_t kFewestSlots = 16;
  static constexpr std::size_t kGrowth = 4;

  Slot* slot_of(std::uint64_t hash) const {
    // In this order the slots are at least as many as the size says. The arena keeps those that are outgrown.
    const std::size_t size = size_.load(std::memory_order_acquire);
    return size != 0 ? slots_.load(std::memory_order_acquire) + (hash & (size - 1)) : nullptr;
  }

  std::atomic<Slot*> slots_ = nullptr;
  /// A power of two, or 0.
  std::atomic<std::size_t> size_ = 0;
  std::size_t misses_ = 0;
};

}  // namespace sibila::store
