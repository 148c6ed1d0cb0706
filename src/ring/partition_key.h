#pragma once

#include <span>

#include "base/bytes.h"

/// A partition's key and its columns' values, in the caller's memory. The key is a single value as it is, or
/// several, each with a 16-bit size before it and a zero after.
namespace sibila::ring {

/// No value may point into `key`.
template <typename Value>
void compose_partition_key(std::span<const Value> values, Bytes& key) {
  if (values.size() == 1) return overwrite(key, values.front());
  std::size_t size = 0;
  for (const Value& value : values) size += sizeof(std::uint16_t) + value.size() + 1;
  key.resize(size);
  char* to = key.data();
  for (const Value& value : values) {
    store_big_endian(to, static_cast<std::uint16_t>(value.size()));
    copy_bytes(to + sizeof(std::uint16_t), value);
    to += sizeof(std::uint16_t) + value.size();
    *to++ = '\0';
  }
}

/// False if it is not a key of that many columns.
inline bool split_partition_key(BytesView key, std::span<BytesView> values) {
  if (values.size() == 1) {
    values.front() = key;
    return true;
  }
  ByteReader reader(key);
  for (BytesView& value : values) {
    value = reader.take(reader.take_big_endian<std::uint16_t>());
    if (reader.take_byte() != 0) return false;
  }
  return reader.ok() && reader.at_end();
}

}  // namespace sibila::ring
