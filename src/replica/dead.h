#pragma once

#include <list>

#include "replica/deletion_list.h"
#include "replica/keys.h"
#include "replica/record.h"
#include "replica/writer.h"

namespace sibila::replica {

/// One partition's deletions, and the write times of its cells that have died, inside a job of the writer.
/// Readers never look here: a write that the dead would hide is dropped before it is stored.
class DeadPartition {
 public:
  /// With `known_empty`, the caller vouches that the partition has no dead, which saves a lookup.
  static Result<DeadPartition> open(Edit& edit, BytesView prefix, bool known_empty);

  /// Nothing here hides a write later than this.
  Timestamp newest() const { return newest_; }

  /// Removes from `record` what the stored dead hide. `suffix` is its key after the partition's prefix: the
  /// row's `place`, and more for an element. The record may then point into this.
  Result<> filter(BytesView place, BytesView suffix, Record& record);

  Result<> add(const DeletionList& deletions);
  /// The parts of `deletions` where there may be live keys. At the ends of a queue there are only RocksDB's
  /// markers of erased ones, which are slow to pass.
  DeletionList where_live(const DeletionList& deletions) const;
  /// Says that no live key is left under them.
  void note_cleared(const DeletionList& deletions);
  /// Call it for each row that is stored.
  void note_live(BytesView place);

  /// Keeps the write times and expiries of a record that has nothing live. Call store_head() after the last.
  void bury(BytesView suffix, Record record);
  void store_head();

 private:
  DeadPartition(Edit& edit, BytesView prefix) : edit_(edit), prefix_(prefix) {}

  storage::View& view() { return edit_.view(storage::Family::kDead, prefix_); }
  Bytes range_key(BytesView end) const { return concat(concat(prefix_, kRangeTag), end); }
  /// Adds the stored fragments that overlap [start, end) to `into`.
  Result<> load_fragments(BytesView start, BytesView end, DeletionList::Fragments& into);
  Result<bool> load_remains(BytesView suffix, Bytes& bytes, Record& remains);
  /// Does nothing to a cell that is no counter.
  void hide_shards(Cell& cell, Timestamp deleted_at);

  Edit& edit_;
  BytesView prefix_;
  Timestamp newest_ = kNoTimestamp;
  /// No stored fragment ends before this.
  Bytes first_end_;
  /// Every live row's place is in [live_from_, live_until_).
  Bytes live_from_{kRowTag};
  Bytes live_until_{kRowTag, '\xFF'};
  std::unique_ptr<storage::Cursor> cursor_;
  std::list<Bytes> counters_;
};

/// Erases the dead of `range`, which ends between partitions, that were made or expired before `horizon`, up
/// to `budget` keys, and moves `range.lower` past them. Gives how many it left.
Result<std::size_t> purge(Edit& edit, KeyRange& range, Seconds horizon, std::size_t budget);

}  // namespace sibila::replica
