#pragma once

#include <optional>
#include <vector>

#include "model/read.h"
#include "replica/keys.h"
#include "replica/record.h"
#include "replica/writer.h"

/// An index entry's key is the index's generation, a value, and a target: a row's key without its table's
/// generation. For a static or partition key column the target is the partition's prefix alone. The entry's
/// value is the target's size. Writes only add entries, so a reader checks each against its row.
namespace sibila::replica {

/// Adds the entries for a record about to be stored at `key`, or found there.
Result<> add_index_entries(storage::Batch& batch, const schema::Table& table, const schema::Index& index,
                           BytesView key, const Record& record);

/// The entries that may lead to the rows of a read that names an index.
struct IndexRange {
  KeyRange keys;
  /// If so, `keys.lower` is the part that they all share, and their targets come in order.
  bool has_one_value = false;
};
IndexRange index_range(const model::Read& read);

Result<BytesView> target_of_entry(BytesView key, BytesView value);

/// Indexes up to `budget` stored keys, and moves `range.lower` past them.
Result<> build_index(Edit& edit, const schema::Table& table, const schema::Index& index, KeyRange& range,
                     std::size_t budget);

/// Erases the entry unless a stored record would give it again.
Result<> erase_if_stale(Edit& edit, const schema::Table& table, const schema::Index& index, BytesView entry);

}  // namespace sibila::replica
