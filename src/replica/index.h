#pragma once

#include <vector>

#include "replica/keys.h"
#include "store/batch.h"
#include "store/version.h"

/// An index is a table of the store whose partitions are the indexed values, in their order:
///
///     partition   the value, in the key encoding
///     suffix      kRowTag  target  [0  expiry]
///
/// A target is a row's flat key (keys.h) without its generation; for a static or partition key column, the
/// partition's alone. So the entries of one value are in the order of their rows.
///
/// Invariant: a cell that a reader can see has an entry that lives at least as long. A write adds entries in
/// the batch that stores its cells, and reads nothing, so it leaves those of the values that it replaces.
/// Readers therefore check each entry against its row. Entries are stamped with their batch's sequence. One
/// that leads nowhere in some snapshot is erased as of that snapshot's sequence, which spares any that was
/// written again.
///
/// An index of vectors has a layout of its own: see vectors/layout.h.
namespace sibila::replica {

inline bool leads_to_partitions(const schema::Column& column) {
  return column.kind == schema::ColumnKind::kPartitionKey || column.kind == schema::ColumnKind::kStatic;
}

/// Adds the entries for a record that is about to be stored at `key`, or was found there.
Result<> add_index_entries(store::Batch& batch, const schema::Table& table, const schema::Index& index,
                           const store::Key& key, const store::Record& record);

/// Likewise for a deletion that starts at `start`. Only an index of vectors takes note of one.
void add_index_entries_of_deletion(store::Batch& batch, const schema::Table& table, const store::Key& start);

/// The entries that may lead to the rows of a read that names an index.
struct IndexRange {
  store::Position lower;
  store::Position upper;
  /// If so, their targets come in order.
  bool has_one_value = false;
};
IndexRange index_range(const model::Read& read);

/// For a read that names an index and goes on from an earlier page: the least target that may have rows left.
store::Position first_target_after(const model::Read& read);
/// The suffix that an entry for that row or bound would start with.
Bytes entry_suffix(const store::Key& target);
/// The row that an entry's suffix names. For a whole partition, the result's suffix is empty.
Result<store::Position> target_of(const schema::Table& table, const schema::Index& index, BytesView suffix);
/// The same, still flat. The entry is live until then.
BytesView flat_target_of(BytesView suffix, Seconds live_until);

/// An entry that led a reader to no row.
struct SuspectEntry {
  schema::Generation index = 0;
  store::Position key;
};

inline constexpr std::size_t kMostSuspectsOfRead = 256;

/// Adds a tombstone to the batch, and gives true, unless a record of the snapshot would give that value and
/// target again.
Result<bool> erase_if_stale(store::Batch& batch, store::Snapshot& snapshot, const schema::Table& table,
                            const schema::Index& index, const store::Key& entry);

}  // namespace sibila::replica
