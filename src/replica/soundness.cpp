#include "replica/soundness.h"

#include <algorithm>

#include "model/soundness.h"
#include "replica/keys.h"
#include "store/batch.h"
#include "store/segment/page.h"
#include "types/key_codec.h"
#include "types/value.h"

namespace sibila::replica {
namespace {

using store::Cell;

bool is_sound_stamp(const model::Stamp& stamp) {
  return stamp.ttl >= 0 && model::is_sound_expiry(stamp.expires_at) &&
         (stamp.purge_delay == 0 || stamp.expires_at != model::kNeverExpires);
}

bool is_sound_key(const schema::Table& table, BytesView key) {
  const auto values = ring::split_partition_key(key, table.partition_key_size);
  return values && model::are_sound_values(table.partition_key(), *values);
}

bool is_sound_prefix(const schema::Table& table, BytesView prefix) {
  Bytes key;
  return split_partition(prefix, key) && token_in(prefix) == ring::token_of(key) && is_sound_key(table, key);
}

bool is_sound_deletion(BytesView start, BytesView end, model::Deletion deletion) {
  return start >= static_place() && end <= Bytes(1, kEndOfPlacesTag) &&
         model::is_sound_time(deletion.made_at);
}

bool starts_with_a_place(BytesView suffix) {
  return suffix.starts_with(kStaticTag) || suffix.starts_with(kRowTag);
}

Failure does_not_fit(const schema::Table& table) {
  return fail(ErrorCode::kBootstrapping, "Another node's data does not fit table {}.{}", table.keyspace,
              table.name);
}

class RecordCheck {
 public:
  explicit RecordCheck(const schema::Table& table) : table_(table) {}

  bool passes(BytesView suffix, BytesView encoded) {
    return decode_record(encoded, record_) && is_sound_record(suffix);
  }

  bool passes(BytesView suffix, const store::Page& page, std::size_t entry, store::RecordBuffers& buffers) {
    return page.load(entry, nullptr, record_, buffers) && buffers.outside.empty() && is_sound_record(suffix);
  }

 private:
  bool is_sound_record(BytesView suffix) {
    ByteReader key(suffix);
    is_static_ = key.take_byte() == kStaticTag;
    const auto clustering = is_static_ ? std::span<const schema::Column>() : table_.clustering();
    for (const schema::Column& column : clustering) {
      if (!take_valid_key(key, *column.type, column.descending)) return false;
    }
    if (record_.marker && !is_sound_stamp(*record_.marker)) return false;
    for (const Cell& cell : record_.cells) {
      if (!is_sound_stamp(cell.stamp) || cell.column >= table_.next_column_id) return false;
    }
    return key.at_end() ? is_sound_row(clustering) : is_sound_element(key);
  }

  bool take_valid_key(ByteReader& key, const types::Type& type, bool descending) {
    types::take_key(key, type, descending, value_);
    return key.ok() && types::validate(type, value_);
  }

  bool belongs_here(const schema::Column& column) const {
    return column.kind == (is_static_ ? schema::ColumnKind::kStatic : schema::ColumnKind::kRegular);
  }

  bool is_sound_row(std::span<const schema::Column> clustering) const {
    ByteReader originals(record_.originals);
    for (const schema::Column& column : clustering) {
      if (!originals.at_end() && !types::validate(*column.type, originals.take_sized())) return false;
    }
    const auto is_sound = [&](const Cell& cell) {
      const schema::Column* column = table_.find_column(cell.column);
      if (column == nullptr) return true;
      if (!belongs_here(*column)) return false;
      if (!cell.has_value()) return true;
      if (column->type->kind == types::TypeKind::kCounter) return cell.kind == Cell::Kind::kCounter;
      return cell.kind == Cell::Kind::kValue && !column->type->is_multi_cell() &&
             model::is_sound_cell(*column, {}, cell.value);
    };
    return std::ranges::adjacent_find(record_.cells, std::greater_equal(), &Cell::column) ==
               record_.cells.end() &&
           std::ranges::all_of(record_.cells, is_sound);
  }

  bool is_sound_element(ByteReader& key) {
    const auto id = key.take_big_endian<schema::ColumnId>();
    if (!key.ok() || record_.marker || record_.cells.size() != 1) return false;
    const Cell& cell = record_.cells.front();
    if (cell.column != id || cell.kind == Cell::Kind::kCounter) return false;
    const schema::Column* column = table_.find_column(id);
    if (column == nullptr) return true;
    if (!belongs_here(*column) || !column->type->is_multi_cell()) return false;
    const types::Type& type = *model::element_type(*column->type);
    if (!take_valid_key(key, type, false) || !key.at_end()) return false;
    const BytesView element = record_.originals.empty() ? value_ : record_.originals;
    return cell.has_value() ? model::is_sound_cell(*column, element, cell.value)
                            : types::validate(type, element).has_value();
  }

  const schema::Table& table_;
  bool is_static_ = false;
  // They keep their memory from one check to the next.
  static inline thread_local store::Record record_;
  static inline thread_local Bytes value_;
};

}  // namespace

Result<> check_partition(const schema::Table& table, BytesView prefix, const PartitionPatch& partition) {
  bool is_sound = is_sound_prefix(table, prefix);
  for (const auto& [end, fragment] : partition.deletions.fragments())
    is_sound = is_sound && is_sound_deletion(fragment.start, end, fragment.deletion);
  RecordCheck check(table);
  for (const auto& [suffix, record] : partition.records) is_sound = is_sound && check.passes(suffix, record);
  return is_sound ? Result<>() : does_not_fit(table);
}

Result<> check_partition(const schema::Table& table, BytesView encoded) {
  store::BatchReader reader(encoded);
  if (!reader.next_partition() || reader.form() != store::Form::kHashed) return damaged("patch");
  bool is_sound = is_sound_key(table, reader.partition());
  RecordCheck check(table);
  for (store::Change change; is_sound && reader.next_change(change);) {
    if (change.kind == store::Change::Kind::kDeletion) {
      is_sound = is_sound_deletion(change.suffix, change.end, change.deletion);
    } else if (change.kind == store::Change::Kind::kRecord && starts_with_a_place(change.suffix)) {
      is_sound = check.passes(change.suffix, change.record);
    } else {
      return damaged("patch");
    }
  }
  return is_sound ? Result<>() : does_not_fit(table);
}

Result<> check_page(const schema::Table& table, const store::Page& page) {
  RecordCheck check(table);
  store::RecordBuffers buffers;
  store::StringRoom key_room;
  store::StringRoom suffix_room;
  store::Position last;
  for (std::size_t partition = 0, entry = 0; entry < page.size(); ++partition) {
    const store::Key key = page.partition(partition, key_room);
    if (key.token != ring::token_of(key.partition) ||
        (partition > 0 && compare_partitions(key, last.key()) <= 0))
      return damaged("page");
    if (!is_sound_key(table, key.partition)) return does_not_fit(table);
    for (last = key; entry < page.end_of(partition); ++entry) {
      const BytesView suffix = page.suffix(entry, suffix_room);
      if (!starts_with_a_place(suffix) || store::compare_bytes(suffix, last.suffix) <= 0)
        return damaged("page");
      if (!check.passes(suffix, page, entry, buffers)) return does_not_fit(table);
      overwrite(last.suffix, suffix);
    }
  }
  return {};
}

}  // namespace sibila::replica
