#pragma once

#include <boost/intrusive/set.hpp>

#include "store/memtable/arena.h"
#include "store/segment/segment.h"

/// The records of a memtable. All of it lies in an arena, and nothing is ever removed.
///
///     Partition --> Row --> Revision --> Revision --> ...      newest first
///               \-> Row --> ...
namespace sibila::store {

using TreeHook = boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>,
                                                 boost::intrusive::optimize_size<true>>;

/// An ordered set of nodes that have a TreeHook and a `sort_key()`.
template <typename Node, typename SortKey, typename Less = std::less<>>
struct TreeOf {
  struct KeyOf {
    using type = SortKey;  // NOLINT(readability-identifier-naming): Boost asks for this name.
    SortKey operator()(const Node& node) const { return node.sort_key(); }
  };
  using Type =
      boost::intrusive::set<Node, boost::intrusive::key_of_value<KeyOf>, boost::intrusive::compare<Less>,
                            boost::intrusive::constant_time_size<false>>;
};

/// A key among those of all tables.
struct TableKey {
  TableId table = 0;
  Key key;

  friend bool operator<(const TableKey& a, const TableKey& b) {
    return a.table != b.table ? a.table < b.table : a.key < b.key;
  }
};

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

struct MemoryRow : TreeHook {
  BytesView sort_key() const { return Arena::tail_of(*this, suffix_size); }

  const Revision* newest = nullptr;
  std::size_t suffix_size = 0;
};

struct BytesLess {
  bool operator()(BytesView a, BytesView b) const { return compare_bytes(a, b) < 0; }
};

struct MemoryPartition : TreeHook {
  using Rows = TreeOf<MemoryRow, BytesView, BytesLess>::Type;

  Key key() const { return {token, Arena::tail_of(*this, key_size)}; }
  TableKey sort_key() const { return {table, key()}; }

  TableId table = 0;
  ring::Token token = 0;
  std::size_t key_size = 0;
  Rows rows;
  Sequence latest_sequence = 0;
  Summary summary;
  Timestamp earliest_visible_write = std::numeric_limits<Timestamp>::max();
};

using MemoryPartitions = TreeOf<MemoryPartition, TableKey>::Type;

}  // namespace sibila::store
