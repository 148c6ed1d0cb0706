#include "store/counter.h"

#include <algorithm>
#include <limits>

namespace sibila::store {
namespace {

std::uint64_t shard_version(BytesView shard) {
  return load_big_endian<std::uint64_t>(shard.data() + kShardIdSize);
}

std::uint64_t shard_total(BytesView shard) {
  return load_big_endian<std::uint64_t>(shard.data() + kShardIdSize + sizeof(std::uint64_t));
}

bool is_deletion(BytesView shard) {
  return shard.substr(0, kShardIdSize).find_first_not_of('\0') == BytesView::npos;
}

/// A deletion has the lowest id, so it is first if there is one.
Bytes without_deleted(Bytes shards) {
  if (shards.empty() || !is_deletion(shards)) return shards;
  Bytes kept = shards.substr(0, kShardSize);
  for (BytesView rest = shards; !rest.empty(); rest.remove_prefix(kShardSize)) {
    if (shard_version(rest) > shard_version(shards)) kept += rest.substr(0, kShardSize);
  }
  return kept;
}

}  // namespace

std::int64_t counter_total(BytesView shards) {
  std::uint64_t total = 0;
  for (; !shards.empty(); shards.remove_prefix(kShardSize)) total += shard_total(shards);
  return static_cast<std::int64_t>(total);
}

bool follows_counter(BytesView later, BytesView earlier) {
  if (later.size() != earlier.size() || is_deletion(later)) return false;
  for (std::size_t at = 0; at < later.size(); at += kShardSize) {
    const BytesView shard = later.substr(at, kShardSize);
    const BytesView other = earlier.substr(at, kShardSize);
    if (!other.starts_with(shard.substr(0, kShardIdSize)) || shard < other) return false;
  }
  return true;
}

Timestamp oldest_shard_version(BytesView shards) {
  std::uint64_t oldest = std::numeric_limits<Timestamp>::max();
  for (; !shards.empty(); shards.remove_prefix(kShardSize)) {
    if (!is_deletion(shards)) oldest = std::min(oldest, shard_version(shards));
  }
  return static_cast<Timestamp>(oldest);
}

Bytes merge_counters(BytesView a, BytesView b) {
  Bytes merged;
  merged.reserve(std::max(a.size(), b.size()));
  while (!a.empty() && !b.empty()) {
    const BytesView first = a.substr(0, kShardSize);
    const BytesView second = b.substr(0, kShardSize);
    const int order = first.substr(0, kShardIdSize).compare(second.substr(0, kShardIdSize));
    // Of one node's two shards, the greater bytes have the later version.
    merged += order == 0 ? std::max(first, second) : std::min(first, second);
    if (order <= 0) a.remove_prefix(kShardSize);
    if (order >= 0) b.remove_prefix(kShardSize);
  }
  merged.append(a).append(b);
  return without_deleted(std::move(merged));
}

Bytes delete_shards(BytesView shards, Timestamp deleted_at) {
  Bytes deletion(kShardIdSize, '\0');
  append_big_endian(deletion, static_cast<std::uint64_t>(std::max<Timestamp>(deleted_at, 0)));
  append_big_endian(deletion, std::uint64_t{0});
  return merge_counters(shards, deletion);
}

Bytes increment_counter(Bytes shards, BytesView shard_id, std::int64_t by, Timestamp now) {
  // Versions follow the clock, so that a shard begun again after a deletion outranks the old one.
  auto version = static_cast<std::uint64_t>(now);
  auto total = static_cast<std::uint64_t>(by);
  std::size_t at = 0;
  while (at < shards.size() && shards.compare(at, kShardIdSize, shard_id) < 0) at += kShardSize;
  if (const BytesView own = BytesView(shards).substr(at); own.starts_with(shard_id)) {
    version = std::max(version, shard_version(own) + 1);
    total += shard_total(own);
  } else {
    shards.insert(at, kShardSize, '\0');
    copy_bytes(&shards[at], shard_id);
  }
  store_big_endian(&shards[at + kShardIdSize], version);
  store_big_endian(&shards[at + kShardIdSize + sizeof version], total);
  return without_deleted(std::move(shards));
}

}  // namespace sibila::store
