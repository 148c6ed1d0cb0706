#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"

/// The native protocol's [short], [string], [long string] and [string list].
namespace sibila::protocol {

inline constexpr std::size_t kMaxShort = 0xFFFF;

inline void append_short(Bytes& out, std::size_t value) {
  append_big_endian(out, static_cast<std::uint16_t>(value));
}

inline void append_int(Bytes& out, std::int32_t value) {
  append_big_endian(out, value);
}

/// Also [short bytes]. Longer text is cut, between two characters.
inline void append_string(Bytes& out, std::string_view text) {
  std::size_t size = std::min(text.size(), kMaxShort);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  append_short(out, size);
  out.append(text.substr(0, size));
}

inline void append_strings(Bytes& out, std::span<const std::string> texts) {
  append_short(out, texts.size());
  for (const std::string& text : texts) append_string(out, text);
}

inline std::uint16_t take_short(ByteReader& in) {
  return in.take_big_endian<std::uint16_t>();
}

inline std::int32_t take_int(ByteReader& in) {
  return in.take_big_endian<std::int32_t>();
}

inline std::string_view take_string(ByteReader& in) {
  return in.take(take_short(in));
}

inline std::string_view take_long_string(ByteReader& in) {
  return in.take(in.take_big_endian<std::uint32_t>());
}

inline std::vector<std::string> take_strings(ByteReader& in) {
  std::vector<std::string> texts;
  for (int left = take_short(in); left > 0 && in.ok(); --left) texts.emplace_back(take_string(in));
  return texts;
}

/// A custom payload, which nothing here uses.
inline void skip_bytes_map(ByteReader& in) {
  for (int left = take_short(in); left > 0 && in.ok(); --left) {
    take_string(in);
    in.take_value();
  }
}

}  // namespace sibila::protocol
