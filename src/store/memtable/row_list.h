#pragma once

#include "store/memtable/arena.h"
#include "store/memtable/tree.h"

namespace sibila::store {

struct Revision;

struct MemoryRow {
  BytesView suffix() const { return Arena::tail_of(*this, suffix_size); }

  MemoryRow* previous = nullptr;
  MemoryRow* next = nullptr;
  const Revision* newest = nullptr;
  std::size_t suffix_size = 0;
};

/// A partition's rows in order: a list, and a tree that leads to about every eighth row.
///
///     tree          3              11                 22
///     list    1  2  3  5  8  9  10 11 14 15 17 20 21  22 23
///
/// Most rows arrive in their order or in the reverse, and are then added at an end without a search, and
/// mostly without the tree's rebalancing. The rows in the tree are chosen at random, so no order of arrival
/// defeats it.
class RowList {
 public:
  /// What the lists of one stripe have in common.
  struct Shared {
    /// The state of the random choices.
    std::uint64_t chance = 0;
    /// The trees' nodes lie close together, so that more of them stay in the processor's cache.
    Arena::Plot landmarks;
  };

  const MemoryRow* first() const { return first_; }
  const MemoryRow* last() const { return last_; }
  /// The first row from `suffix` on, or null.
  const MemoryRow* lower_bound(BytesView suffix) const { return find(suffix); }
  MemoryRow& find_or_add(Arena& arena, Arena::Plot& plot, BytesView suffix, Shared& shared);

 private:
  struct Landmark : TreeHook {
    BytesView sort_key() const { return row->suffix(); }

    MemoryRow* row = nullptr;
  };

  MemoryRow* find(BytesView suffix) const;

  MemoryRow* first_ = nullptr;
  MemoryRow* last_ = nullptr;
  TreeOf<Landmark, BytesView, BytesLess>::Type landmarks_;
};

}  // namespace sibila::store
