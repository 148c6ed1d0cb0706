#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace sibila {

/// Strings compare as unsigned bytes and keep short values inline, which is what keys and cells need.
using Bytes = std::string;
using BytesView = std::string_view;

template <std::integral T>
T load_big_endian(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return std::endian::native == std::endian::big ? value : std::byteswap(value);
}

template <std::integral T>
void store_big_endian(char* to, T value) {
  if (std::endian::native != std::endian::big) value = std::byteswap(value);
  std::memcpy(to, &value, sizeof value);
}

template <std::integral T>
void append_big_endian(Bytes& out, T value) {
  char buffer[sizeof value];
  store_big_endian(buffer, value);
  out.append(buffer, sizeof buffer);
}

template <std::integral T>
Bytes big_endian(T value) {
  Bytes out;
  append_big_endian(out, value);
  return out;
}

/// Seven bits to a byte, lowest first.
inline void append_varint(Bytes& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

/// A varint length, then the bytes.
inline void append_sized(Bytes& out, BytesView bytes) {
  append_varint(out, bytes.size());
  out.append(bytes);
}

/// A 32-bit length, then the bytes; -1 for null. CQL frames values so, in collections and on the wire.
inline void append_value(Bytes& out, std::optional<BytesView> value) {
  append_big_endian<std::int32_t>(out, value ? static_cast<std::int32_t>(value->size()) : -1);
  if (value) out.append(*value);
}

/// Reads untrusted bytes. Past the end it yields zeros and empty views, and ok() stays false, so that a
/// decoder checks once. A loop over a count that was read must check ok() as it goes.
class ByteReader {
 public:
  explicit ByteReader(BytesView bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool at_end() const { return rest_.empty(); }
  BytesView rest() const { return rest_; }

  void mark_failed() {
    ok_ = false;
    rest_ = {};
  }

  BytesView take(std::size_t size) {
    if (size > rest_.size()) [[unlikely]] {
      mark_failed();
      return {};
    }
    const BytesView taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <std::integral T>
  T take_big_endian() {
    const BytesView bytes = take(sizeof(T));
    return bytes.empty() ? T{} : load_big_endian<T>(bytes.data());
  }

  std::uint8_t take_byte() { return take_big_endian<std::uint8_t>(); }

  std::uint64_t take_varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint8_t byte = take_byte();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    mark_failed();
    return 0;
  }

  BytesView take_sized() { return take(take_varint()); }

  std::optional<BytesView> take_value() {
    const auto size = take_big_endian<std::int32_t>();
    if (size < 0) return std::nullopt;
    return take(static_cast<std::size_t>(size));
  }

 private:
  BytesView rest_;
  bool ok_ = true;
};

std::string to_hex(BytesView bytes);
/// Nothing for an odd length or a character that is no hexadecimal digit.
std::optional<Bytes> from_hex(std::string_view hex);

/// Sixteen bytes. Names things as Cassandra does (statement ids, schema versions); it protects nothing.
Bytes md5(BytesView bytes);

}  // namespace sibila
