#pragma once

#include <cstdint>

#include "base/bytes.h"

namespace sibila::store {

/// XXH3, of 64 bits. Files hold it, so it must never change.
std::uint64_t checksum(BytesView bytes, std::uint64_t seed = 0);

inline constexpr std::size_t kChecksumSize = sizeof(std::uint64_t);

/// Appends the checksum of all that `bytes` holds from `start` on.
inline void append_checksum(Bytes& bytes, std::size_t start = 0, std::uint64_t seed = 0) {
  append_big_endian(bytes, checksum(BytesView(bytes).substr(start), seed));
}

/// The bytes before the checksum that ends them. Nothing if it is wrong.
inline std::optional<BytesView> without_checksum(BytesView bytes, std::uint64_t seed = 0) {
  if (bytes.size() < kChecksumSize) return std::nullopt;
  const BytesView body = bytes.substr(0, bytes.size() - kChecksumSize);
  if (load_big_endian<std::uint64_t>(bytes.data() + body.size()) != checksum(body, seed)) return std::nullopt;
  return body;
}

}  // namespace sibila::store
