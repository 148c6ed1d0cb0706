#pragma once

#include <algorithm>
#include <array>

#include "base/bytes.h"

namespace sibila::storage {

/// Lookups among keys that share this many first bytes are the quick ones.
inline constexpr std::size_t kPrefixSize = 16;

/// Those bytes of a key, with zeros after a shorter one. Prefixes that differ are in the order of their keys.
class Prefix {
 public:
  struct Hash {
    std::size_t operator()(const Prefix& prefix) const noexcept { return prefix.hash(); }
  };

  explicit Prefix(BytesView key) {
    std::array<char, kPrefixSize> padded{};
    if (key.size() < kPrefixSize) [[unlikely]] {
      std::ranges::copy(key, padded.begin());
      key = {padded.data(), padded.size()};
    }
    high_ = load_big_endian<std::uint64_t>(key.data());
    low_ = load_big_endian<std::uint64_t>(key.data() + sizeof high_);
  }

  std::uint64_t hash() const {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    return std::rotl((high_ * kOdd ^ low_) * kOdd, 32);
  }
  /// The same for prefixes that differ only in their last six bytes, and so lie close together.
  std::uint64_t neighbourhood() const { return high_ * 40'503 + (low_ >> 48); }
  auto operator<=>(const Prefix&) const = default;

 private:
  std::uint64_t high_;
  std::uint64_t low_;
};

}  // namespace sibila::storage
