#pragma once

#include "model/clustering.h"
#include "model/read.h"
#include "store/place.h"

/// A store's key with its table, as one string whose bytes compare as the keys do. Nodes name rows and ranges
/// to each other so.
///
///     generation  token  partition key (escaped)  suffix
///     \______________ prefix _______________/
namespace sibila::replica {

using store::damaged;
using store::kEndOfPlacesTag;
using store::kRowTag;
using store::kStaticTag;
using store::place_in;

inline constexpr std::size_t kGenerationSize = sizeof(schema::Generation);
inline constexpr std::size_t kTokenPrefixSize = kGenerationSize + sizeof(ring::Token);

/// The keys in [lower, upper).
struct KeyRange {
  Bytes lower;
  Bytes upper;
};

inline KeyRange keys_of(schema::Generation generation) {
  return {big_endian(generation), big_endian(generation + 1)};
}

inline schema::Generation generation_of(BytesView key) {
  return load_big_endian<schema::Generation>(key.data());
}

Bytes token_prefix(schema::Generation generation, ring::Token token);
/// The table's keys for those tokens.
KeyRange keys_between(schema::Generation generation, model::TokenRange tokens);
ring::Token token_in(BytesView key);
Bytes partition_prefix(schema::Generation generation, BytesView partition_key);

/// The partition's prefix that `key` starts with. The partition's own key goes to `partition_key`.
Result<BytesView> split_partition(BytesView key, Bytes& partition_key);

/// Appends all of a key but its generation. It must not end a token.
void append_flat_key(Bytes& out, const store::Key& key);
/// Reads what that appended, up to the suffix. Damage fails the reader.
store::Position take_flat_partition(ByteReader& reader);
Bytes flat_key(schema::Generation generation, const store::Key& key);
/// Where a key, or a bound that the functions above made, lies in that generation's table.
Result<store::Position> position_of(schema::Generation generation, BytesView key);

inline Bytes static_place() {
  return {kStaticTag};
}

inline Bytes row_place(BytesView clustering_key) {
  return Bytes(1, kRowTag).append(clustering_key);
}

/// Appends what tells an element's key from its row's.
void append_element(Bytes& key, const schema::Column& column, BytesView element);

inline Bytes concat(BytesView a, BytesView b) {
  Bytes joined;
  joined.reserve(a.size() + b.size());
  joined.append(a).append(b);
  return joined;
}

inline Bytes concat(BytesView a, char tag) {
  return concat(a, BytesView(&tag, 1));
}

}  // namespace sibila::replica
