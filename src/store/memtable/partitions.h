#pragma once

#include <boost/intrusive/slist.hpp>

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

using ListHook =
    boost::intrusive::slist_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

struct MemoryPartition : ListHook {
  Key key() const { return {token, Arena::tail_of(*this, key_size)}; }
  TableKey sort_key() const { return {table, key()}; }
  bool is_at(const TableKey& other) const { return table == other.table && key() == other.key; }

  TableId table = 0;
  ring::Token token = 0;
  std::size_t key_size = 0;
  /// For its rows and their revisions.
  Arena::Plot plot;
  RowList rows;
  Sequence latest_sequence = 0;
  Summary summary;
  Timestamp earliest_visible_write = std::numeric_limits<Timestamp>::max();
  /// What the last write touched. The next is likely to touch the same, or what follows it in the plot. They
  /// are read without the lock, only to be prefetched.
  std::atomic<const MemoryRow*> last_row = nullptr;
  std::atomic<const Revision*> last_revision = nullptr;
};

/// The partitions of a stripe in order: a list, and a B+ tree that leads to each. The tree's nodes hold the
/// tables and the tokens, so a search visits a partition only to compare keys of one token.
class MemoryPartitions {
  using List = boost::intrusive::slist<MemoryPartition>;

 public:
  using const_iterator = List::const_iterator;  // NOLINT(readability-identifier-naming): as in std::set.

  std::size_t size() const { return list_.size(); }
  const_iterator begin() const { return list_.begin(); }
  const_iterator end() const { return list_.end(); }
  const_iterator iterator_to(const MemoryPartition& partition) const { return list_.iterator_to(partition); }
  const_iterator find(const TableKey& key) const;
  const_iterator lower_bound(const TableKey& key) const;
  const_iterator upper_bound(const TableKey& key) const;

  /// The key has no suffix.
  MemoryPartition& find_or_add(Arena& arena, const TableKey& key);

 private:
  struct Entry;
  struct Node;
  struct Branch;

  /// The last entry that is not above the key, or null.
  const Entry* last_through(const TableKey& key) const;
  /// The leaf where the key is, or belongs.
  Node& leaf_with_room(Arena& arena, const TableKey& key);
  static void split_child(Arena& arena, Branch& parent, std::size_t child, bool is_leaf);

  List list_;
  Node* root_ = nullptr;
  /// The levels of branches above the leaves.
  std::size_t height_ = 0;
};

}  // namespace sibila::store
