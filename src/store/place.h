#pragma once

#include "schema/table.h"
#include "store/key.h"
#include "types/key_codec.h"

/// The suffixes of a CQL table's entries:
///
///     statics    1
///     a row      2  clustering values
///     an element of a collection: its row's suffix, the column's id (4 bytes), the element
///
/// The part that names the row is its place. Values are in the key encoding, so no place starts with another.
namespace sibila::store {

inline constexpr char kStaticTag = 1;
inline constexpr char kRowTag = 2;
/// Above every place.
inline constexpr char kEndOfPlacesTag = 3;

/// The place that `suffix` starts with.
inline Result<BytesView> place_in(const schema::Table& table, BytesView suffix) {
  ByteReader reader(suffix);
  if (reader.take_byte() == kRowTag) {
    for (const schema::Column& column : table.clustering())
      types::skip_key(reader, *column.type, column.descending);
  }
  if (!reader.ok()) return damaged("clustering key");
  return suffix.substr(0, suffix.size() - reader.rest().size());
}

}  // namespace sibila::store
