#include "design/dump/row_encoder.h"

#include "design/model/postgres_value.h"
#include "design/sql/schema_reader.h"
#include "types/scalar.h"

namespace sibila::design {
namespace {

/// A server takes 16 MiB in a request.
constexpr std::size_t kLargestRow = (16 << 20) - 1024;
/// A partition key's limit, less room for the lengths of its parts.
constexpr std::size_t kLargestKey = 65'000;
constexpr std::int32_t kUnset = -2;

/// Whether a timestamp's text has digits beyond the millisecond. PostgreSQL prints no zeros after them.
bool has_microseconds(std::string_view timestamp) {
  const std::size_t point = timestamp.find('.');
  if (point == std::string_view::npos) return false;
  return std::min(timestamp.find_first_not_of("0123456789", point + 1), timestamp.size()) > point + 4;
}

}  // namespace

Result<> RowEncoder::turn_to(const DumpTarget& target) {
  const SourcePartition* partition = find_by(design_.model.partitions, target.table, &SourcePartition::name);
  const SourceTable* source = partition ? partition->table : find_source(design_.model.tables, target.table);
  if (!source) return invalid("the design has no table {}, so its rows would be lost", target.table);
  if (source->key.empty()) {
    return invalid(
        "{} has no primary key, so its rows would be lost. Give it one, or dump with --exclude-table-data",
        source->name);
  }
  Names given = target.columns;
  if (given.empty() && partition) given = partition->columns;
  if (given.empty()) given = source->column_names();
  if (const Names unknown = without(given, source->column_names()); !unknown.empty())
    return invalid("in the design, {} lacks {}, whose values would be lost", source->name, listed(unknown));

  target_ = target;
  base_ = find_by(design_.tables, source->base_name, &Table::name);
  width_ = given.size();
  slots_.clear();
  for (const Column& column : base_->columns) {
    Slot& slot = slots_.emplace_back(Slot{&column, source->find(column.name), cql_type(column.type())});
    const auto place = static_cast<std::size_t>(std::ranges::find(given, column.name) - given.begin());
    if (place < given.size() && !has(target.generated, place)) {
      slot.place = place;
    } else if (column.name != source->expiry_column) {
      add_once(differences_,
               fmt::format("{}.{} is not in the dump, so it is null.", source->name, column.name));
    }
  }
  return {};
}

void RowEncoder::note_cut_time(const Slot& slot) {
  if (!add_once(cut_columns_, slot.column)) return;
  differences_.push_back(
      fmt::format("{}.{} is cut to milliseconds.{}", base_->rows.root->name, slot.column->name,
                  slot.column->is_key() ? " It is in the key, so rows that differ by less become one." : ""));
}

Result<std::optional<Bytes>> RowEncoder::encode(const Slot& slot, const DumpValues& values) {
  if (slot.column->name == base_->rows.root->expiry_column)
    return types::encode_bigint(now_ + base_->ttl * 1000);
  if (!slot.place || !values[*slot.place]) {
    if (slot.column->is_key()) return invalid("it is in the primary key, and is null");
    return std::nullopt;
  }
  std::string_view text = *values[*slot.place];
  if (slot.source->type.sql == "bpchar") text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (slot.type->kind == types::TypeKind::kTimestamp && has_microseconds(text)) note_cut_time(slot);
  Bytes value = TRY(from_postgres(*slot.type, text));
  if (slot.column->is_key() && value.empty() && base_->location.size() == 1)
    return invalid("it is the whole primary key, which CQL does not allow to be empty");
  return value;
}

Result<RowEncoder::Row> RowEncoder::encode(const DumpTarget& target, const DumpValues& values) {
  if (target != target_) TRY(turn_to(target));
  if (values.size() != width_) {
    return invalid("the row has {}, for {} of {}", counted(static_cast<double>(values.size()), "value"),
                   counted(static_cast<double>(width_), "column"), target.table);
  }
  Row row{base_};
  for (const Slot& slot : slots_) {
    const Result<std::optional<Bytes>> value = encode(slot, values);
    if (!value) return invalid("{}.{}: {}", target.table, slot.column->name, value.error().message);
    if (*value) {
      append_value(row.values, **value);
    } else {
      append_big_endian(row.values, kUnset);
    }
    if (slot.column->is_key() && row.values.size() > kLargestKey)
      return invalid("the row's primary key takes more than 65,000 bytes");
  }
  if (row.values.size() > kLargestRow) return invalid("the row's values take more than 16 MiB");
  return row;
}

}  // namespace sibila::design
