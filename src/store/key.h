#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

#include "base/bytes.h"
#include "base/result.h"
#include "ring/token.h"

namespace sibila::store {

using TableId = std::uint64_t;
/// Numbers the batches, from 1, in the order of the log.
using Sequence = std::uint64_t;

/// Above every suffix, since none starts with this byte.
inline constexpr BytesView kEndOfPartition = "\xFF";

/// Where an entry lies in its table: by token, then by the partition's key, then by its suffix there. The
/// store gives a suffix no meaning but its order.
struct Key {
  ring::Token token = ring::kMinToken;
  BytesView partition;
  BytesView suffix;
  /// Only in a bound: it lies after every key of its token.
  bool ends_token = false;

  Key with(BytesView other_suffix) const { return {token, partition, other_suffix, ends_token}; }
};

/// As memcmp() would, but with no call: keys are short, and comparing them is most of the work of a merge.
inline std::strong_ordering compare_bytes(BytesView a, BytesView b) {
  const std::size_t common = std::min(a.size(), b.size());
  const auto compare_words = [&](std::size_t at) {
    return load_big_endian<std::uint64_t>(a.data() + at) <=> load_big_endian<std::uint64_t>(b.data() + at);
  };
  if (common >= sizeof(std::uint64_t)) {
    const std::size_t last_word = common - sizeof(std::uint64_t);
    for (std::size_t at = 0; at < last_word; at += sizeof(std::uint64_t)) {
      if (const auto order = compare_words(at); order != 0) return order;
    }
    if (const auto order = compare_words(last_word); order != 0) return order;
  } else {
    for (std::size_t at = 0; at < common; ++at) {
      if (a[at] != b[at]) return static_cast<unsigned char>(a[at]) <=> static_cast<unsigned char>(b[at]);
    }
  }
  return a.size() <=> b.size();
}

inline std::strong_ordering compare_partitions(const Key& a, const Key& b) {
  if (a.token != b.token) return a.token <=> b.token;
  if (a.ends_token || b.ends_token) return a.ends_token <=> b.ends_token;
  return compare_bytes(a.partition, b.partition);
}

inline bool same_partition(const Key& a, const Key& b) {
  return compare_partitions(a, b) == 0;
}

inline std::strong_ordering operator<=>(const Key& a, const Key& b) {
  const auto order = compare_partitions(a, b);
  return order != 0 ? order : compare_bytes(a.suffix, b.suffix);
}

inline bool operator==(const Key& a, const Key& b) {
  return (a <=> b) == 0;
}

/// The bounds of a whole table.
inline constexpr Key kFirstKey;
inline constexpr Key kLastKey{.token = ring::kMaxToken, .ends_token = true};

/// The start of a partition that lies on the ring.
inline Key hashed_key(BytesView partition) {
  return {ring::token_of(partition), partition};
}

/// The start of a partition of an index or of metadata. Its token is made of its first bytes, so such
/// partitions lie in the order of their keys.
inline Key ordered_key(BytesView partition) {
  char first[sizeof(ring::Token)] = {};
  partition.copy(first, sizeof first);
  return {load_big_endian<ring::Token>(first) ^ ring::kMinToken, partition};
}

/// A key that owns its bytes.
struct Position {
  Position() = default;
  explicit Position(const Key& key) { *this = key; }

  /// `key` must not point into this.
  Position& operator=(const Key& key) {
    token = key.token;
    overwrite(partition, key.partition);
    overwrite(suffix, key.suffix);
    ends_token = key.ends_token;
    return *this;
  }

  /// The least position above `key`.
  static Position after(const Key& key) {
    Position next(key);
    next.suffix.push_back('\0');
    return next;
  }

  Key key() const { return {token, partition, suffix, ends_token}; }

  ring::Token token = ring::kMinToken;
  Bytes partition;
  Bytes suffix;
  bool ends_token = false;
};

/// The error for stored bytes that passed their checksum and still make no sense.
inline Failure damaged(std::string_view what) {
  return fail(ErrorCode::kIo, "A stored {} is damaged", what);
}

}  // namespace sibila::store
