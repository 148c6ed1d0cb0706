#pragma once

#include "base/bytes.h"
#include "base/result.h"
#include "model/clustering.h"
#include "model/read.h"
#include "ring/token.h"
#include "schema/table.h"

/// The keys of rows: a partition's prefix, a row's place, and for an element its column and its own key.
/// docs/storage.md draws them.
namespace sibila::replica {

/// The byte after a partition's prefix.
inline constexpr char kHeadTag = 0;  ///< Live: the deletions not yet swept. Dead: the newest write time.
inline constexpr char kStaticTag = 1;
inline constexpr char kRowTag = 2;
inline constexpr char kRangeTag = 3;  ///< Dead only: a range deletion, by its end.
inline constexpr char kEndTag = 4;

inline constexpr std::size_t kGenerationSize = sizeof(schema::Generation);

/// The keys in [lower, upper).
struct KeyRange {
  Bytes lower;
  Bytes upper;

  /// Widens it, or sets it if it is blank, to hold every key that starts with `row`.
  void cover(BytesView row) {
    if (upper.empty() || row < lower) lower = row;
    if (row >= upper) upper = model::after_prefix(Bytes(row));
  }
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

/// The row's place that `suffix`, the part of a key after the partition's prefix, starts with.
Result<BytesView> place_in(const schema::Table& table, BytesView suffix);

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
  joined.reserve(a.size() + b.size() + 1);
  return joined.append(a).append(b), joined;
}

inline Bytes concat(BytesView a, char tag) {
  return concat(a, BytesView(&tag, 1));
}

/// The error for stored bytes that passed their checksum and still make no sense.
Failure damaged(std::string_view what);

}  // namespace sibila::replica
