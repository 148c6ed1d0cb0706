#pragma once

#include <algorithm>
#include <array>

#include "base/bytes.h"

namespace sibila::storage {

/// Lookups among keys that share this many first bytes are the quick ones.
inline constexpr std::size_t kPrefixSize = 16;

/// Those bytes of a key, with zeros after a shorter one.
class Prefix {
 public:
  struct Hash {
    std::size_t operator()(const Prefix& prefix) const noexcept { return prefix.hash(); }
  };

  explicit Prefix(BytesView key) {
    if (key.size() >= kPrefixSize) [[likely]] {
      std::memcpy(words_.data(), key.data(), kPrefixSize);
    } else {
      std::ranges::copy(key, reinterpret_cast<char*>(words_.data()));
    }
  }

  std::uint64_t hash() const {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    return std::rotl((std::byteswap(words_[0]) * kOdd ^ std::byteswap(words_[1])) * kOdd, 32);
  }
  bool operator==(const Prefix&) const = default;

 private:
  std::array<std::uint64_t, kPrefixSize / sizeof(std::uint64_t)> words_{};
};

}  // namespace sibila::storage
