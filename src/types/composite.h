#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "types/type.h"

/// Values made of other values. Splitting is for valid values, and its views point into the argument.
/// It is safe on any bytes, but does not report a fault: validate() does.
namespace sibila::types {

/// A part of a tuple or a user type; nothing is null.
using FieldValue = std::optional<BytesView>;

struct MapEntry {
  BytesView key;
  BytesView value;
};

/// The elements of a list or a set, or the entries of a map.
std::size_t collection_size(BytesView collection);

/// A list or a set.
std::vector<BytesView> split_list(BytesView list);
std::vector<MapEntry> split_map(BytesView map);
/// A tuple or a user type. A value may end before its type does; the missing fields are null.
std::vector<FieldValue> split_tuple(BytesView tuple);
std::vector<BytesView> split_vector(const Type& vector_type, BytesView vector);

/// One field of a tuple or a user type; null past the end of the value.
FieldValue tuple_field(BytesView tuple, std::size_t index);

/// Packs a list, a set or a map in the order given.
class CollectionBuilder {
 public:
  /// Only a selected list, such as `SELECT [a, b]`, may hold a null.
  void add(std::optional<BytesView> element);
  void add(std::optional<BytesView> key, std::optional<BytesView> value);

  bool empty() const { return count_ == 0; }
  Bytes finish() &&;

 private:
  Bytes packed_ = Bytes(sizeof(std::int32_t), '\0');
  std::int32_t count_ = 0;
};

/// A list, or a set whose elements are in order already.
Bytes pack_list(std::span<const BytesView> elements);
Bytes pack_list(std::span<const Bytes> elements);
/// Sorts; of equal elements the first stays.
Bytes pack_set(const Type& element_type, std::vector<BytesView> elements);
/// Sorts; of equal keys the first stays, with the last one's value.
Bytes pack_map(const Type& key_type, std::vector<MapEntry> entries);
/// A tuple or a user type.
Bytes pack_tuple(std::span<const FieldValue> fields);
Bytes pack_tuple(std::span<const std::optional<Bytes>> fields);
Bytes pack_vector(const Type& vector_type, std::span<const BytesView> elements);

/// The size of an element that a vector stores without a length, or nothing where it stores one.
/// As in Cassandra, tinyint, smallint, date and time do carry a length.
std::optional<std::size_t> size_in_vector(const Type& element_type);

}  // namespace sibila::types
