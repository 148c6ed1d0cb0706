#pragma once

#include "store/version.h"

namespace sibila::store {

struct PartitionSize {
  Bytes key;
  /// On disk, to within a page for each run.
  std::uint64_t bytes = 0;
};

/// Among a table's segments; of no bytes if there are none. It reads only their index pages.
Result<PartitionSize> largest_partition(Snapshot& snapshot, TableId table);

}  // namespace sibila::store
