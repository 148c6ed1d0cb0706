#pragma once

#include <array>
#include <bit>
#include <optional>

#include "base/bytes.h"

/// Which of a page's entries have something, such as a cell of some column: their count, and then a bit for
/// each entry, unless all or none have it.
namespace sibila::store {

inline constexpr std::size_t kMostEntriesInPage = 1024;

class BitmapWriter {
 public:
  void set(std::size_t index) {
    words_[index / 64] |= std::uint64_t{1} << index % 64;
    ++count_;
  }

  std::size_t count() const { return count_; }

  void encode(Bytes& out, std::size_t entries) const {
    append_varint(out, count_);
    if (count_ == 0 || count_ == entries) return;
    for (std::size_t bit = 0; bit < entries; bit += 8)
      out.push_back(static_cast<char>(words_[bit / 64] >> bit % 64));
  }

 private:
  std::array<std::uint64_t, kMostEntriesInPage / 64> words_{};
  std::size_t count_ = 0;
};

class Bitmap {
 public:
  Bitmap() = default;
  /// Damage fails the reader, whose bytes need the padding of Integers.
  Bitmap(ByteReader& reader, std::size_t entries) : count_(reader.take_varint()) {
    if (count_ == 0 || count_ == entries) return;
    const BytesView bits = reader.take((entries + 7) / 8);
    std::size_t found = 0;
    for (std::size_t byte = 0; byte < bits.size(); ++byte) {
      if (byte % 8 == 0) ranks_[byte / 8] = static_cast<std::uint16_t>(found);
      found += std::popcount(static_cast<unsigned char>(bits[byte]));
    }
    if (found == count_ && found < entries) {
      bits_ = bits.data();
    } else {
      count_ = 0;
      reader.mark_failed();
    }
  }

  std::size_t count() const { return count_; }

  bool is_full() const { return bits_ == nullptr && count_ != 0; }

  /// How many entries before this one have it. Nothing if this one does not.
  std::optional<std::size_t> rank(std::size_t index) const {
    if (bits_ == nullptr) return count_ != 0 ? std::optional(index) : std::nullopt;
    const std::uint64_t word = std::byteswap(load_big_endian<std::uint64_t>(bits_ + index / 64 * 8));
    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    if ((word & bit) == 0) return std::nullopt;
    return ranks_[index / 64] + std::popcount(word & (bit - 1));
  }

 private:
  std::size_t count_ = 0;
  const char* bits_ = nullptr;
  std::array<std::uint16_t, kMostEntriesInPage / 64> ranks_{};
};

}  // namespace sibila::store
