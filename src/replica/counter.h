#pragma once

#include <cstdint>

#include "base/bytes.h"
#include "base/clock.h"

/// A counter's stored value: a shard for each node that has changed it, in the order of their ids. A shard
/// holds its owner's running total, so merging the same one twice counts nothing twice.
namespace sibila::replica {

/// An id of sixteen bytes, then a version and a total of eight.
inline constexpr std::size_t kShardIdSize = 16;
inline constexpr std::size_t kShardSize = kShardIdSize + 16;

/// Wraps around, as Cassandra's does.
std::int64_t counter_total(BytesView shards);
Bytes merge_counters(BytesView a, BytesView b);
/// Only the shard's owner may call this, and with all that it has stored.
Bytes increment_counter(BytesView shards, BytesView shard_id, std::int64_t by, Timestamp now);

}  // namespace sibila::replica
