#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "base/brief_mutex.h"
#include "store/batch.h"
#include "store/memtable/deletion_history.h"
#include "store/memtable/gaps.h"
#include "store/memtable/partition_cache.h"
#include "store/memtable/partitions.h"
#include "store/merge/source.h"

namespace sibila::store {

/// The latest writes to all tables, sorted, in memory. Safe to share between threads.
///
/// It is split into stripes by the top bits of the token, each with its own lock. Tokens are uniform, so
/// writers seldom meet, and the stripes one after another are in the order of the ring. The tokens of an
/// index, or of a table of keys and values, are not uniform, so most of its partitions share a stripe.
class Memtable {
 public:
  /// It will hold the batches after that one.
  explicit Memtable(Sequence follows = 0);

  /// Adds all of a batch but its deletions, and gives whether it has any. Batches may come in any order.
  bool add_records(BytesView batch, Sequence sequence);
  /// Batches must come in the order of their sequences.
  void add_deletions(BytesView batch, Sequence sequence);

  Sequence follows() const { return follows_; }
  std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
  std::set<TableId> tables() const;
  /// For a flush, which is about to read the token's stripe in no order of its memory. Gives the stripe's
  /// last token.
  ring::Token prefetch_stripe(ring::Token token) const;
  /// Of the partition's records. See Record::earliest_visible_write().
  Timestamp earliest_visible_write(TableId table, const Key& partition) const;
  /// Of all the table's. It visits each partition.
  Timestamp earliest_visible_write(TableId table) const;

  /// As DeletionSource::find().
  bool find_deletion(const Extent& extent, const Key& key, Sequence snapshot, Fragment& found) const;
  bool may_have_deletions(const Extent& extent) const;

  /// Says that nothing in [start, end) is live for the finder, whose snapshot has this as its active
  /// memtable.
  void add_gap(TableId table, const Key& start, const Key& end, Viewpoint finder);
  void forget_gaps(TableId table);
  /// The far side of the gaps that reach from `key` in the extent's direction. Nothing if there are none.
  std::optional<Position> find_gap(const Extent& extent, const Key& key, Viewpoint reader) const;

 private:
  friend class MemtableSource;

  static constexpr int kStripeBits = 6;
  static constexpr std::size_t kStripes = 1 << kStripeBits;

  struct alignas(64) Stripe {
    explicit Stripe(std::atomic<std::size_t>& bytes) : arena(bytes) {}

    /// Writers read it without the lock, so it has a cache line of its own.
    PartitionCache cache;
    alignas(64) mutable BriefMutex mutex;
    Arena arena;
    MemoryPartitions partitions;
    RowList::Shared row_lists;
    DeletionHistory deletions;
    std::atomic<bool> has_deletions = false;
    Gaps gaps;
  };
  class Inserter;
  struct Destination;

  /// Gives whether the partition has deletions.
  static bool add_partition(Inserter& inserter, Destination& destination, Sequence sequence);

  static std::size_t stripe_of(ring::Token token) {
    return static_cast<std::uint64_t>(token ^ ring::kMinToken) >> (64 - kStripeBits);
  }
  static Key start_of(std::size_t stripe) {
    return stripe == kStripes ? kLastKey
                              : Key{static_cast<ring::Token>(stripe << (64 - kStripeBits)) ^ ring::kMinToken};
  }

  const Sequence follows_;
  std::atomic<std::size_t> bytes_ = 0;
  std::deque<Stripe> stripes_;
};

}  // namespace sibila::store
