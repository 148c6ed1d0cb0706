#include "model/clustering.h"

#include <algorithm>

#include "types/key_codec.h"

namespace sibila::model {
namespace {

void append_prefix(Bytes& key, const schema::Table& table, std::span<const BytesView> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const schema::Column& column = table.clustering()[i];
    types::append_key(key, *column.type, values[i], column.descending);
  }
}

}  // namespace

Bytes encode_prefix(const schema::Table& table, std::span<const BytesView> values) {
  Bytes key;
  append_prefix(key, table, values);
  return key;
}

void encode_clustering(const schema::Table& table, std::span<const BytesView> values,
                       Clustering& clustering) {
  clustering.key.clear();
  clustering.originals.clear();
  append_prefix(clustering.key, table, values);
  const auto is_lossy = [](const schema::Column& column) { return types::key_is_lossy(*column.type); };
  if (std::ranges::any_of(table.clustering(), is_lossy)) {
    for (const BytesView value : values) append_sized(clustering.originals, value);
  }
}

bool is_whole_key(const schema::Table& table, BytesView key) {
  ByteReader reader(key);
  for (const schema::Column& column : table.clustering())
    types::skip_key(reader, *column.type, column.descending);
  return reader.ok() && reader.at_end();
}

}  // namespace sibila::model
