#include "replica/index.h"

#include <algorithm>

#include "types/composite.h"
#include "types/key_codec.h"

namespace sibila::replica {
namespace {

using schema::ColumnKind;
using schema::IndexTarget;
using storage::Family;

/// The encoded values under which a map's entry, or a list's or set's element, is indexed.
Bytes encode_part(const types::Type& type, IndexTarget target, BytesView key, BytesView value) {
  Bytes encoded;
  const bool is_map = type.kind == types::TypeKind::kMap;
  if (is_map && target != IndexTarget::kValues) types::append_key(encoded, *type.parts[0], key, false);
  if (target != IndexTarget::kKeys) types::append_key(encoded, *type.parts.back(), value, false);
  return encoded;
}

std::vector<Bytes> encode_whole(const types::Type& type, IndexTarget target, BytesView value) {
  std::vector<Bytes> encoded;
  if (target == IndexTarget::kValue) {
    types::append_key(encoded.emplace_back(), type, value, false);
  } else if (type.kind == types::TypeKind::kMap) {
    for (const auto& entry : types::split_map(value)) {
      encoded.push_back(encode_part(type, target, entry.key, entry.value));
    }
  } else {
    for (const BytesView element : types::split_list(value)) {
      encoded.push_back(encode_part(type, target, {}, element));
    }
  }
  return encoded;
}

Result<Bytes> key_column_value(const schema::Table& table, const schema::Column& column,
                               BytesView partition_key, BytesView place) {
  if (column.kind == ColumnKind::kPartitionKey) {
    const auto values = ring::split_partition_key(partition_key, table.partition_key_size);
    if (!values) return damaged("partition key");
    return Bytes((*values)[column.position]);
  }
  ByteReader reader(place.substr(1));
  Bytes value;
  for (const schema::Column& each : table.clustering().first(column.position + 1)) {
    types::take_key(reader, *each.type, each.descending, value);
  }
  return value;
}

std::vector<Bytes> encode_cell(const schema::Column& column, IndexTarget target, const Cell* cell,
                               BytesView element_key) {
  if (cell == nullptr || cell->kind != Cell::Kind::kValue) return {};
  const types::Type& type = *column.type;
  if (!type.is_multi_cell()) return encode_whole(type, target, cell->value);
  ByteReader reader(element_key.substr(sizeof(schema::ColumnId)));
  Bytes element;
  types::take_key(reader, *model::element_type(type), false, element);
  return {encode_part(type, target, element, type.kind == types::TypeKind::kSet ? element : cell->value)};
}

}  // namespace

Result<> add_index_entries(storage::Batch& batch, const schema::Table& table, const schema::Index& index,
                           BytesView key, const Record& record) {
  const schema::Column& column = *table.find_column(index.column);
  Bytes partition_key;
  const BytesView prefix = TRY(split_partition(key, partition_key));
  const BytesView place = TRY(place_in(table, key.substr(prefix.size())));
  if (column.kind == ColumnKind::kClustering && place.front() != kRowTag) return {};
  const std::vector<Bytes> values =
      column.is_key() ? encode_whole(*column.type, index.target,
                                     TRY(key_column_value(table, column, partition_key, place)))
                      : encode_cell(column, index.target, record.find(column.id),
                                    key.substr(prefix.size() + place.size()));
  const bool per_partition = column.kind == ColumnKind::kPartitionKey || column.kind == ColumnKind::kStatic;
  const BytesView target =
      key.substr(0, prefix.size() + (per_partition ? 0 : place.size())).substr(kGenerationSize);
  Bytes size;
  append_varint(size, target.size());
  for (const Bytes& value : values) {
    batch.put(Family::kLive, big_endian(index.generation).append(value).append(target), size);
  }
  return {};
}

IndexRange index_range(const model::Read& read) {
  using Kind = model::Predicate::Kind;
  const schema::Index& index = *read.index;
  KeyRange keys = keys_of(index.generation);
  for (const model::Predicate& predicate : read.filter) {
    if (!model::serves(index, predicate)) continue;
    const types::Type& type = *predicate.column->type;
    const std::vector<Bytes>& values = predicate.values;
    Bytes first = big_endian(index.generation);
    first += index.target == IndexTarget::kValue
                 ? encode_whole(type, index.target, values.front()).front()
                 : encode_part(type, index.target, values.front(), values.back());
    // A target starts with a token, which may start with any byte.
    Bytes past = first;
    while (past.back() == '\xFF') past.pop_back();
    ++past.back();
    switch (predicate.kind) {
      case Kind::kLt: keys.upper = std::min(keys.upper, first); break;
      case Kind::kLte: keys.upper = std::min(keys.upper, past); break;
      case Kind::kGt: keys.lower = std::max(keys.lower, past); break;
      case Kind::kGte: keys.lower = std::max(keys.lower, first); break;
      default: return {{std::move(first), std::move(past)}, true};
    }
  }
  return {std::move(keys)};
}

Result<BytesView> target_of_entry(BytesView key, BytesView value) {
  const std::uint64_t size = ByteReader(value).take_varint();
  if (size == 0 || size >= key.size()) return damaged("index entry");
  return key.substr(key.size() - size);
}

Result<> build_index(Edit& edit, const schema::Table& table, const schema::Index& index, KeyRange& range,
                     std::size_t budget) {
  const auto cursor = edit.view(Family::kLive).cursor(Family::kLive, storage::Reach::kBulk);
  Record record;
  Bytes partition_key;
  for (cursor->seek(range.lower, range.upper); cursor->valid() && budget > 0; cursor->next(), --budget) {
    if (cursor->key()[TRY(split_partition(cursor->key(), partition_key)).size()] == kHeadTag) continue;
    TRY(decode_record(cursor->value(), record));
    TRY(add_index_entries(edit.batch, table, index, cursor->key(), record));
  }
  TRY(cursor->status());
  range.lower = cursor->valid() ? cursor->key() : range.upper;
  return {};
}

Result<> erase_if_stale(Edit& edit, const schema::Table& table, const schema::Index& index, BytesView entry) {
  storage::View& view = edit.view(Family::kLive);
  Bytes value;
  if (!TRY(view.get(Family::kLive, entry, value))) return {};
  const Bytes target = concat(big_endian(table.generation), TRY(target_of_entry(entry, value)));
  const ColumnKind kind = table.find_column(index.column)->kind;
  const bool per_partition = kind == ColumnKind::kPartitionKey || kind == ColumnKind::kStatic;
  const auto cursor = view.cursor(Family::kLive, storage::Reach::kPrefix);
  cursor->seek(per_partition ? concat(target, kStaticTag) : target,
               concat(target, kind == ColumnKind::kStatic ? kRowTag : '\xFF'));
  Record record;
  bool wanted = false;
  for (; cursor->valid() && !wanted; cursor->next()) {
    TRY(decode_record(cursor->value(), record));
    storage::Batch entries;
    TRY(add_index_entries(entries, table, index, cursor->key(), record));
    entries.for_each([&](auto, auto, BytesView key, BytesView) { wanted = wanted || key == entry; });
  }
  TRY(cursor->status());
  if (!wanted) edit.batch.erase(Family::kLive, entry);
  return {};
}

}  // namespace sibila::replica
