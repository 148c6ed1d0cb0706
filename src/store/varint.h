#pragma once

#include "base/bytes.h"

namespace sibila::store {

/// Folded (0, -1, 1, -2...), so that small negative numbers are short too.
inline std::uint64_t fold_sign(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return (bits << 1) ^ (0 - (bits >> 63));
}

inline void append_signed_varint(Bytes& out, std::int64_t value) {
  append_varint(out, fold_sign(value));
}

inline std::int64_t take_signed_varint(ByteReader& reader) {
  const std::uint64_t folded = reader.take_varint();
  return static_cast<std::int64_t>((folded >> 1) ^ (0 - (folded & 1)));
}

/// These two wrap around, so any two numbers have a difference.
inline std::int64_t wrapping_difference(std::int64_t value, std::int64_t base) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(base));
}

inline std::int64_t wrapping_sum(std::int64_t base, std::int64_t difference) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(base) + static_cast<std::uint64_t>(difference));
}

}  // namespace sibila::store
