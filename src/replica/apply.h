#pragma once

#include "replica/edit.h"
#include "replica/metadata.h"
#include "replica/notes.h"
#include "replica/patch.h"

/// The one way from a write to a job's batch, for a node that serves alone and for a member: the changes are
/// encoded, counters' increments are added to this node's shards, each index gets its entries, and the views
/// their note.
namespace sibila::replica {

/// `encoded` is from encode_mutations(), so no two of its partitions are the same. It leaves out those of
/// retired tables.
Result<> apply_mutations(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, BytesView encoded,
                         BytesView shard_id);

/// With a `shard_id`, its counters are increments, and this node leads them. Without, they are stored as they
/// are.
Result<> apply_patch(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, const Patch& patch,
                     std::optional<BytesView> shard_id);

/// Likewise without a `shard_id`, for a patch that is still encoded. Its bytes are stored as they are.
Result<> apply_patch(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, BytesView encoded);

/// Adds only the entries of indexes and the timers of a ledger, for a patch that was read from this replica.
Result<> index_patch(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, BytesView encoded);

}  // namespace sibila::replica
