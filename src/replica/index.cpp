#include "replica/index.h"

#include <algorithm>
#include <bit>

#include "replica/vectors/layout.h"
#include "store/merge/cursor.h"
#include "types/composite.h"
#include "types/key_codec.h"

namespace sibila::replica {
namespace {

using schema::ColumnKind;
using schema::IndexTarget;
using store::Cell;

void append_term(Bytes& out, const types::Type& type, BytesView value, types::TextAnalysis analysis) {
  if (!analysis.changes_text()) return types::append_key(out, type, value, false);
  types::append_key(out, type, analysis.apply(value), false);
}

/// The encoded values under which a map's entry, or a list's or set's element, is indexed.
Bytes encode_part(const types::Type& type, IndexTarget target, BytesView key, BytesView value,
                  types::TextAnalysis analysis = {}) {
  Bytes encoded;
  const bool is_map = type.kind == types::TypeKind::kMap;
  if (is_map && target != IndexTarget::kValues) append_term(encoded, *type.parts[0], key, analysis);
  if (target != IndexTarget::kKeys) append_term(encoded, *type.parts.back(), value, analysis);
  return encoded;
}

std::vector<Bytes> encode_whole(const types::Type& type, IndexTarget target, BytesView value,
                                types::TextAnalysis analysis = {}) {
  std::vector<Bytes> encoded;
  if (target == IndexTarget::kValue) {
    append_term(encoded.emplace_back(), type, value, analysis);
  } else if (type.kind == types::TypeKind::kMap) {
    for (const auto& entry : types::split_map(value)) {
      encoded.push_back(encode_part(type, target, entry.key, entry.value, analysis));
    }
  } else {
    for (const BytesView element : types::split_list(value)) {
      encoded.push_back(encode_part(type, target, {}, element, analysis));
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

std::vector<Bytes> encode_cell(const schema::Column& column, const schema::Index& index, const Cell* cell,
                               BytesView element_key) {
  if (cell == nullptr || cell->kind != Cell::Kind::kValue) return {};
  const types::Type& type = *column.type;
  if (!type.is_multi_cell()) return encode_whole(type, index.target, cell->value, index.analysis);
  ByteReader reader(element_key.substr(sizeof(schema::ColumnId)));
  Bytes element;
  types::take_key(reader, *model::element_type(type), false, element);
  const BytesView value = type.kind == types::TypeKind::kSet ? element : cell->value;
  return {encode_part(type, index.target, element, value, index.analysis)};
}

/// The values under which a record is indexed, and the stamp that says for how long.
struct Indexed {
  std::vector<Bytes> values;
  model::Stamp stamp;
  BytesView place;
};

Result<Indexed> indexed_in(const schema::Table& table, const schema::Index& index, const store::Key& key,
                           const store::Record& record) {
  const schema::Column& column = *table.find_column(index.column);
  Indexed indexed{.stamp = {.expires_at = store::kNeverLive}, .place = TRY(place_in(table, key.suffix))};
  if (!column.is_key()) {
    const Cell* cell = record.find(column.id);
    indexed.values = encode_cell(column, index, cell, key.suffix.substr(indexed.place.size()));
    if (cell != nullptr) indexed.stamp = cell->stamp;
    return indexed;
  }
  if (record.marker) indexed.stamp = *record.marker;
  for (const Cell& cell : record.cells) {
    if (cell.has_value() && cell.stamp.expires_at > indexed.stamp.expires_at) indexed.stamp = cell.stamp;
  }
  if (indexed.stamp.expires_at == store::kNeverLive) return indexed;
  if (column.kind == ColumnKind::kClustering && indexed.place.front() != kRowTag) return indexed;
  indexed.values =
      encode_whole(*column.type, index.target,
                   TRY(key_column_value(table, column, key.partition, indexed.place)), index.analysis);
  return indexed;
}

/// The expiry is part of an entry's key, since a later write may have an earlier write time and a shorter
/// life. It is rounded up by an eighth of the TTL at most, so a row that is written often has few entries.
Seconds entry_expiry(const model::Stamp& stamp) {
  constexpr std::uint32_t kEntriesInLife = 8;
  const Seconds step = std::bit_floor(std::max(static_cast<std::uint32_t>(stamp.ttl) / kEntriesInLife, 1U));
  return stamp.expires_at | (step - 1);
}

}  // namespace

store::Position first_target_after(const model::Read& read) {
  store::Position first(store::hashed_key(read.after->partition_key));
  if (read.after->clustering_key && !leads_to_partitions(*read.table->find_column(read.index->column)))
    first.suffix = model::after_prefix(row_place(*read.after->clustering_key));
  return first;
}

Bytes entry_suffix(const store::Key& target) {
  Bytes suffix(1, kRowTag);
  if (!target.ends_token && !target.partition.empty()) {
    append_flat_key(suffix, target);
    return suffix;
  }
  append_big_endian(suffix, target.token ^ ring::kMinToken);
  return target.ends_token ? model::after_prefix(suffix) : suffix;
}

Result<store::Position> target_of(const schema::Table& table, const schema::Index& index, BytesView suffix) {
  ByteReader reader(suffix);
  reader.take_byte();
  store::Position target = take_flat_partition(reader);
  if (!reader.ok()) return damaged("index entry");
  if (!leads_to_partitions(*table.find_column(index.column)))
    target.suffix = TRY(place_in(table, reader.rest()));
  return target;
}

BytesView flat_target_of(BytesView suffix, Seconds live_until) {
  const std::size_t expiry_size = live_until == model::kNeverExpires ? 0 : 1 + sizeof live_until;
  return suffix.substr(1, suffix.size() - 1 - expiry_size);
}

Result<> add_index_entries(store::Batch& batch, const schema::Table& table, const schema::Index& index,
                           const store::Key& key, const store::Record& record) {
  if (index.similarity) {
    if (has_graphs(table, index) && record.find(index.column) != nullptr)
      VectorWriter(batch, index.generation).make_wait(row_name(key));
    return {};
  }
  const Indexed indexed = TRY(indexed_in(table, index, key, record));
  if (indexed.values.empty()) return {};
  Bytes suffix(1, kRowTag);
  append_flat_key(
      suffix, key.with(leads_to_partitions(*table.find_column(index.column)) ? BytesView() : indexed.place));
  const store::Record entry{.cells = {{.stamp = {.expires_at = entry_expiry(indexed.stamp)}}}};
  if (indexed.stamp.expires_at != model::kNeverExpires) {
    suffix.push_back('\0');
    append_big_endian(suffix, entry.cells.front().stamp.expires_at);
  }
  for (const Bytes& value : indexed.values) {
    batch.begin_partition(index.generation, value, store::Form::kOrdered);
    batch.add_sequenced(suffix, entry);
    batch.end_partition();
  }
  return {};
}

// Most deletions are of one row. GraphBuilder's sweep finds the other rows of a wider one.
void add_index_entries_of_deletion(store::Batch& batch, const schema::Table& table, const store::Key& start) {
  for (const schema::Index& index : table.indexes) {
    if (!has_graphs(table, index)) continue;
    const Bytes place = table.clustering_size == 0 ? row_place({}) : Bytes(start.suffix);
    if (place.starts_with(kRowTag) && model::is_whole_key(table, BytesView(place).substr(1)))
      VectorWriter(batch, index.generation).make_wait(row_name(start.with(place)));
  }
}

IndexRange index_range(const model::Read& read) {
  using Kind = model::Predicate::Kind;
  const schema::Index& index = *read.index;
  IndexRange range{store::Position(store::kFirstKey), store::Position(store::kLastKey)};
  for (const model::Predicate& predicate : read.filter) {
    if (!model::serves(index, predicate)) continue;
    const types::Type& type = *predicate.column->type;
    const std::vector<Bytes>& values = predicate.values;
    const Bytes value = index.target == IndexTarget::kValue
                            ? encode_whole(type, index.target, values.front()).front()
                            : encode_part(type, index.target, values.front(), values.back());
    const store::Key first = store::ordered_key(value);
    const store::Key past = first.with(store::kEndOfPartition);
    const auto end_at = [&](const store::Key& key) {
      if (key < range.upper.key()) range.upper = key;
    };
    const auto start_at = [&](const store::Key& key) {
      if (key > range.lower.key()) range.lower = key;
    };
    switch (predicate.kind) {
      case Kind::kLt: end_at(first); break;
      case Kind::kLte: end_at(past); break;
      case Kind::kGt: start_at(past); break;
      case Kind::kGte: start_at(first); break;
      default: return {store::Position(first), store::Position(past), true};
    }
  }
  return range;
}

Result<bool> erase_if_stale(store::Batch& batch, store::Snapshot& snapshot, const schema::Table& table,
                            const schema::Index& index, const store::Key& entry) {
  const store::Position target = TRY(target_of(table, index, entry.suffix));
  const bool is_static = table.find_column(index.column)->kind == ColumnKind::kStatic;
  const Bytes start = is_static ? static_place() : target.suffix;
  const model::Projection wanted{{{index.column}}};
  store::Cursor cursor(snapshot, table.generation, &wanted);
  TRY(cursor.open(target.key().with(start), target.key().with(model::after_prefix(start))));
  while (cursor.is_valid()) {
    const Indexed indexed = TRY(indexed_in(table, index, cursor.key(), *TRY(cursor.record())));
    if (std::ranges::count(indexed.values, entry.partition) != 0) return false;
    TRY(cursor.next());
  }
  const model::Stamp as_of{.timestamp = static_cast<Timestamp>(snapshot.sequence), .expires_at = 0};
  batch.begin_partition(index.generation, entry.partition, store::Form::kOrdered);
  batch.add_record(entry.suffix, {.cells = {{.kind = Cell::Kind::kTombstone, .stamp = as_of}}});
  batch.end_partition();
  return true;
}

}  // namespace sibila::replica
