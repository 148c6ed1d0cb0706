#pragma once

#include <span>

#include "base/bytes.h"
#include "store/checksum.h"

/// A Bloom filter of partitions' keys. With ten bits for each, it passes about one absent key in a hundred.
namespace sibila::store {

inline std::uint64_t filter_hash(BytesView partition) {
  return checksum(partition);
}

/// Calls `visit` with each bit of a key, while it returns true.
template <typename Visit>
bool visit_filter_bits(std::uint64_t hash, std::size_t bytes, Visit visit) {
  constexpr int kProbes = 6;
  auto probe = static_cast<std::uint32_t>(hash);
  for (int i = 0; i < kProbes; ++i) {
    if (!visit(std::uint64_t{probe} * (bytes * 8) >> 32)) return false;
    probe += static_cast<std::uint32_t>(hash >> 32);
  }
  return true;
}

inline Bytes make_filter(std::span<const std::uint64_t> hashes) {
  constexpr std::size_t kBitsForEach = 10;
  Bytes filter(hashes.size() * kBitsForEach / 8 + 8, '\0');
  for (const std::uint64_t hash : hashes) {
    visit_filter_bits(hash, filter.size(), [&](std::uint64_t bit) {
      filter[bit / 8] = static_cast<char>(filter[bit / 8] | 1 << bit % 8);
      return true;
    });
  }
  return filter;
}

inline bool filter_may_hold(BytesView filter, std::uint64_t hash) {
  return filter.empty() || visit_filter_bits(hash, filter.size(), [&](std::uint64_t bit) {
           return (filter[bit / 8] >> bit % 8 & 1) != 0;
         });
}

}  // namespace sibila::store
