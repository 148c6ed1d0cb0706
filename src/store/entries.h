#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "store/version.h"

/// Reads tables of keys and values, which Batch::put() and Batch::erase() write.
namespace sibila::store {

using Entries = std::vector<std::pair<Bytes, Bytes>>;

struct EntryRange {
  Bytes lower;
  /// The first key that is left out. Without one, the range goes to the table's end.
  std::optional<Bytes> upper;
  /// The list ends once it has this many entries, or this many bytes of values.
  std::size_t most_entries = SIZE_MAX;
  std::size_t most_bytes = SIZE_MAX;
};

Result<std::optional<Bytes>> get_entry(Snapshot& snapshot, TableId table, BytesView key);
/// In the order of their keys.
Result<Entries> list_entries(Snapshot& snapshot, TableId table, const EntryRange& range = {});

}  // namespace sibila::store
