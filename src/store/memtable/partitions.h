#pragma once

#include "store/memtable/row_list.h"
#include "store/segment/segment.h"

/// The records of a memtable. All of it lies in an arena, and nothing is ever removed.
///
///     Partition --> Row --> Revision --> Revision --> ...      newest first
///               \-> Row --> ...
namespace sibila::store {

/// What one batch wrote to a row. Immutable, so a chain of them is read without a lock.
struct Revision {
  BytesView record() const { return Arena::tail_of(*this, size); }

  const Revision* older = nullptr;
  Sequence sequence = 0;
  std::uint32_t size = 0;
  /// It has all the older ones merged in, and none of them has a later sequence. A reader stops at the first
  /// such revision that its snapshot shows.
  bool is_whole = false;
};

struct MemoryPartition : TreeHook {
  Key key() const { return {token, Arena::tail_of(*this, key_size)}; }
  TableKey sort_key() const { return {table, key()}; }

  TableId table = 0;
  ring::Token token = 0;
  std::size_t key_size = 0;
  RowList rows;
  Sequence latest_sequence = 0;
  Summary summary;
  Timestamp earliest_visible_write = std::numeric_limits<Timestamp>::max();
};

using MemoryPartitions = TreeOf<MemoryPartition, TableKey>::Type;

}  // namespace sibila::store
