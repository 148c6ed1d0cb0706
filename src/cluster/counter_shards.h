#pragma once

#include "cluster/context.h"

/// Which shard of a counter this node adds to.
///
/// A node may add to a shard only if no other member has a later value of it. So a shard's id is the node's,
/// offset by an era that rises whenever the node forgets counters.
namespace sibila::cluster {

Result<std::uint64_t> read_shard_era(store::Snapshot& snapshot);

/// Whether this node may add to its usual shard. That could be behind its copies on a member that has not
/// vouched for this folder.
bool has_usual_shard(Context& context);
/// That one, or else one that is new at each start.
std::array<char, store::kShardIdSize> own_shard_id(Context& context);
/// Before this node forgets counters. Once it has ended, no job adds to a shard that the node has used
/// before.
Async<> give_up_shards(Context& control);

}  // namespace sibila::cluster
