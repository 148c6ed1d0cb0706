#pragma once

#include <span>
#include <vector>

#include "base/bytes.h"
#include "schema/table.h"

namespace sibila::model {

/// A row's place in its partition.
struct Clustering {
  /// The values in the key encoding: byte order is the table's clustering order. Empty for the one row of a
  /// table without clustering columns.
  Bytes key;
  /// The values as they were written, each by append_sized(); empty if `key` can restore them.
  Bytes originals;
};

/// Encodes the table's first `values.size()` clustering columns.
Bytes encode_prefix(const schema::Table& table, std::span<const BytesView> values);
/// Requires a value for every clustering column. It uses the memory of the old `clustering`.
void encode_clustering(const schema::Table& table, std::span<const BytesView> values, Clustering& clustering);

/// Whether `key` is a row's: an encoded value for every clustering column, and no more.
bool is_whole_key(const schema::Table& table, BytesView key);

/// Sorts after every key that starts with `prefix`, and before every greater one.
inline Bytes after_prefix(Bytes prefix) {
  prefix.push_back('\xFF');
  return prefix;
}

/// The rows whose clustering keys are in [start, end). By default, all.
struct Slice {
  Bytes start;
  Bytes end = "\xFF";

  bool empty() const { return start >= end; }
  bool contains(BytesView key) const { return start <= key && key < end; }
};

}  // namespace sibila::model
