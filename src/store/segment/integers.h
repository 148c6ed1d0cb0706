#pragma once

#include <span>

#include "base/bytes.h"

/// A column of integers, as a line through them and each one's distance from it:
///
///     value[i] = base + slope * i + scale * packed[i]
///
///     head  base  [slope]  [scale]  packed...
///
/// The head has the width of a packed number in bits, and says which of the varints follow. Packed numbers
/// start at the low bit. Readings every five minutes, 1000, 1300, 1600, 1900, are a base and a slope and no
/// bits at all. With the third missing they are 1000, 1300, 1900: a scale of 300, and 0, 0, 1 above the line.
/// All sums wrap around, so every column has an encoding.
namespace sibila::store {

void encode_integers(Bytes& out, std::span<const std::int64_t> values);

/// Reaches any value without unpacking the others.
class Integers {
 public:
  /// That many readable bytes must follow what the reader holds, since numbers are loaded a word at a time.
  static constexpr std::size_t kPadding = sizeof(std::uint64_t);

  Integers() = default;
  /// Damage fails the reader.
  Integers(ByteReader& reader, std::size_t count);

  std::int64_t operator[](std::size_t index) const {
    const std::size_t bit = index * width_;
    const std::uint64_t word = std::byteswap(load_big_endian<std::uint64_t>(packed_ + bit / 8));
    return static_cast<std::int64_t>(base_ + slope_ * index + scale_ * (word >> bit % 8 & mask_));
  }

  bool is_all(std::int64_t value) const {
    return width_ == 0 && slope_ == 0 && base_ == static_cast<std::uint64_t>(value);
  }

 private:
  static constexpr char kNoBits[kPadding] = {};

  const char* packed_ = kNoBits;
  std::uint64_t base_ = 0;
  std::uint64_t slope_ = 0;
  std::uint64_t scale_ = 1;
  std::uint64_t mask_ = 0;
  std::size_t width_ = 0;
};

/// The least index in [begin, end) at which `is_before` is false, or `end`. It must be true only at the
/// start.
template <typename IsBefore>
std::size_t first_not(std::size_t begin, std::size_t end, IsBefore is_before) {
  while (begin < end) {
    const std::size_t middle = begin + (end - begin) / 2;
    if (is_before(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

}  // namespace sibila::store
