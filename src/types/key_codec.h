#pragma once

#include "base/bytes.h"
#include "types/type.h"

/// Values as keys that compare, as unsigned bytes, just as compare() orders the values.
///
/// Equal values give equal keys. No key is a prefix of another, so keys can be concatenated. A key's
/// first byte is within [kMinKeyByte, kMaxKeyByte], which leaves the bytes outside for bounds and markers.
namespace sibila::types {

inline constexpr unsigned char kMinKeyByte = 0x10;
inline constexpr unsigned char kMaxKeyByte = 0xEF;

/// `value` must be valid and normalized. `descending` reverses the order, the empty value included.
void append_key(Bytes& out, const Type& type, BytesView value, bool descending);

/// Consumes one key and replaces `value` with a value equal to the one encoded. Damage fails `reader`.
void take_key(ByteReader& reader, const Type& type, bool descending, Bytes& value);

/// Consumes one key. Damage fails `reader`.
void skip_key(ByteReader& reader, const Type& type, bool descending);

/// Whether take_key() may give other bytes than were encoded: decimal 1.00 for 1.0, a shorter varint,
/// another NaN, a tuple without its trailing nulls. Whoever needs the original then stores it too.
/// A boolean is not counted, though any true comes back as 1.
bool key_is_lossy(const Type& type);

/// The keys of times and of other integers of eight bytes, which most clustering columns are.
struct WordKeys {
  static constexpr std::size_t kKeySize = 1 + sizeof(std::uint64_t);

  /// Nothing for another type.
  static std::optional<WordKeys> of(const Type& type, bool descending);

  /// Whether the bytes start with such a key. That of the empty value is none.
  bool opens(BytesView key) const { return key.size() >= kKeySize && key[0] == lead; }
  void decode(BytesView key, char* value) const {
    store_big_endian(value, load_big_endian<std::uint64_t>(key.data() + 1) ^ flipped_bits);
  }
  /// Gives the end of the key.
  char* encode(BytesView value, char* key) const {
    *key = lead;
    store_big_endian(key + 1, load_big_endian<std::uint64_t>(value.data()) ^ flipped_bits);
    return key + kKeySize;
  }

  char lead = 0;
  std::uint64_t flipped_bits = 0;
};

}  // namespace sibila::types
