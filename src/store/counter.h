#pragma once

#include <cstdint>

#include "base/bytes.h"
#include "base/clock.h"

/// A counter's stored value: a shard for each node that has changed it, in the order of their ids. A shard
/// holds its owner's running total, so merging the same one twice counts nothing twice.
///
/// A shard's version is no earlier than the write time of its last increment. A counter that has outlived a
/// deletion remembers it in a shard of its own, whose id and total are zero and whose version is the
/// deletion's write time. Merging drops the other shards up to that version, so those that were deleted stay
/// so in whatever order old copies arrive.
namespace sibila::store {

/// An id of sixteen bytes, then a version and a total of eight.
inline constexpr std::size_t kShardIdSize = 16;
inline constexpr std::size_t kShardSize = kShardIdSize + 16;

/// Wraps around, as Cassandra's does.
std::int64_t counter_total(BytesView shards);
/// True only if merging the two would give `later` as it is, which is the usual case.
bool follows_counter(BytesView later, BytesView earlier);
/// The least write time of a deletion that would drop a shard.
Timestamp oldest_shard_version(BytesView shards);
Bytes merge_counters(BytesView a, BytesView b);
/// Without the shards that a deletion at that write time hides, now and after any merge.
Bytes delete_shards(BytesView shards, Timestamp deleted_at);
/// Only the shard's owner may call this, and with all that it has stored.
Bytes increment_counter(Bytes shards, BytesView shard_id, std::int64_t by, Timestamp now);

}  // namespace sibila::store
