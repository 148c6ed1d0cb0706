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

/// Makes room for `most` more bytes. `write` takes the place of the first, and gives the end of those that it
/// wrote.
template <typename Write>
void append_up_to(Bytes& out, std::size_t most, Write write) {
  const std::size_t start = out.size();
  out.resize_and_overwrite(start + most,
                           [&](char* data, std::size_t /*room*/) { return write(data + start) - data; });
}

template <std::integral T>
void append_big_endian(Bytes& out, T value) {
  append_up_to(out, sizeof value, [&](char* to) { return store_big_endian(to, value), to + sizeof value; });
}

template <std::integral T>
Bytes big_endian(T value) {
  Bytes out;
  append_big_endian(out, value);
  return out;
}

/// As memcpy, but with no call for 4 to 16 bytes, which is what most values and keys have.
inline void copy_bytes(char* to, BytesView from) {
  const auto both_ends = [&](auto word) {
    std::memcpy(to, from.data(), sizeof word);
    std::memcpy(to + from.size() - sizeof word, from.data() + from.size() - sizeof word, sizeof word);
  };
  if (from.size() >= 8 && from.size() <= 16) return both_ends(std::uint64_t());
  if (from.size() >= 4 && from.size() < 8) return both_ends(std::uint32_t());
  if (!from.empty()) std::memcpy(to, from.data(), from.size());
}

/// An assignment that is quick when the size stays. `bytes` must not point into `out`.
inline void overwrite(Bytes& out, BytesView bytes) {
  if (out.size() != bytes.size())
    out.resize_and_overwrite(bytes.size(),
                             [&](char* /*data*/, std::size_t /*room*/) { return bytes.size(); });
  copy_bytes(out.data(), bytes);
}

inline constexpr std::size_t kLongestVarint = 10;

/// Seven bits to a byte, lowest first. It gives the end of what it wrote.
inline char* store_varint(char* to, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<char>(value | 0x80);
  *to = static_cast<char>(value);
  return to + 1;
}

inline void append_varint(Bytes& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

/// A varint length, then the bytes.
inline char* store_sized(char* to, BytesView bytes) {
  to = store_varint(to, bytes.size());
  copy_bytes(to, bytes);
  return to + bytes.size();
}

inline void append_sized(Bytes& out, BytesView bytes) {
  append_varint(out, bytes.size());
  out.append(bytes);
}

/// A 32-bit length, then the bytes; -1 for null. CQL frames values so, in collections and on the wire.
/// These two give the end of what they wrote.
inline char* store_value(char* to, BytesView value) {
  store_big_endian(to, static_cast<std::int32_t>(value.size()));
  copy_bytes(to + sizeof(std::int32_t), value);
  return to + sizeof(std::int32_t) + value.size();
}

inline char* store_null(char* to) {
  store_big_endian<std::int32_t>(to, -1);
  return to + sizeof(std::int32_t);
}

/// `value` must not point into `out`.
inline void append_value(Bytes& out, std::optional<BytesView> value) {
  append_up_to(out, sizeof(std::int32_t) + (value ? value->size() : 0),
               [&](char* to) { return value ? store_value(to, *value) : store_null(to); });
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
    if (!rest_.empty() && static_cast<std::uint8_t>(rest_[0]) < 0x80) return take_byte();
    if (rest_.size() >= sizeof(std::uint64_t)) {
      // A write time has eight bytes, and a loop over them is a good part of reading a row.
      std::uint64_t word = std::byteswap(load_big_endian<std::uint64_t>(rest_.data()));
      if (const std::uint64_t lasts = ~word & 0x8080808080808080; lasts != 0) {
        rest_.remove_prefix((std::countr_zero(lasts) + 1) / 8);
        word &= lasts ^ (lasts - 1);
        word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
        word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
        return (word & 0x000000000FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4;
      }
    }
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < rest_.size() && i < kLongestVarint; ++i) {
      const auto byte = static_cast<std::uint8_t>(rest_[i]);
      value |= std::uint64_t{byte & 0x7FU} << (7 * i);
      if (byte < 0x80) {
        rest_.remove_prefix(i + 1);
        return value;
      }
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
