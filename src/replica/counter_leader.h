#pragma once

#include "replica/edit.h"

namespace sibila::replica {

/// Adds an encoded partition to the job's batch, with its increments turned into new versions of the shards
/// with that id. It locks the partition. `increments` must not point into the batch.
Result<> lead_counters(Edit& edit, BytesView increments, BytesView shard_id);

}  // namespace sibila::replica
