#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/bytes.h"

/// The native protocol's [unsigned vint]: the first byte's leading ones count the bytes that follow.
namespace sibila::types {

inline void append_vint(Bytes& out, std::uint64_t value) {
  const int extra = std::min(8, (static_cast<int>(std::bit_width(value | 1)) - 1) / 7);
  const std::uint64_t high = extra == 8 ? 0 : value >> (8 * extra);
  out.push_back(static_cast<char>(high | (0xFF00U >> extra)));
  for (int i = extra - 1; i >= 0; --i) out.push_back(static_cast<char>(value >> (8 * i)));
}

inline std::uint64_t take_vint(ByteReader& reader) {
  const std::uint8_t first = reader.take_byte();
  const int extra = std::countl_one(first);
  std::uint64_t value = first & (0xFFU >> extra);
  for (int i = 0; i < extra; ++i) value = value << 8 | reader.take_byte();
  return value;
}

}  // namespace sibila::types
