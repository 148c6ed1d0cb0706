#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.h"

namespace sibila::ring {

/// A partition's place on the ring. Partitions sort by token, then by their key's unsigned bytes.
using Token = std::int64_t;

/// Only the empty key, which cannot be written, has the minimum token.
inline constexpr Token kMinToken = std::numeric_limits<Token>::min();
inline constexpr Token kMaxToken = std::numeric_limits<Token>::max();

/// The longest partition key, and so the longest value in one.
inline constexpr std::size_t kMaxKeySize = 65535;

/// Cassandra's Murmur3Partitioner, which drivers compute too.
Token token_of(BytesView partition_key);

/// The key of a partition from its columns' values: a single value as it is, or several, each framed.
/// The caller refuses a result longer than kMaxKeySize.
Bytes compose_partition_key(std::span<const BytesView> values);
Bytes compose_partition_key(std::span<const Bytes> values);

/// Views of the values in a key of `columns` columns; nothing if it is not such a key.
std::optional<std::vector<BytesView>> split_partition_key(BytesView key, std::size_t columns);

}  // namespace sibila::ring
