#include "node/schema_rows.h"

#include <algorithm>
#include <array>

#include "types/composite.h"
#include "types/literal.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

const char* kind_name(schema::ColumnKind kind) {
  return std::array{"partition_key", "clustering", "static", "regular"}[static_cast<std::size_t>(kind)];
}

ComputedRow table_row(const schema::Table& table) {
  ComputedRow row{{"id", table.id},
                  {"flags", types::pack_list(table.has_counters() ? std::vector<Bytes>{"compound", "counter"}
                                                                  : std::vector<Bytes>{"compound"})},
                  {"dclocal_read_repair_chance", types::encode_double(0)},
                  {"read_repair_chance", types::encode_double(0)}};
  for (const auto& [name, kind, default_text] : schema::option_specs()) {
    if (kind == types::TypeKind::kMap) {
      row[name] = text_map(table.options.map(name));
      continue;
    }
    const std::string value = table.options.scalar(name);
    const bool null_by_default = kind == types::TypeKind::kBoolean || name == "memtable";
    if (!null_by_default || value != default_text)
      row[name] = types::parse_scalar(*types::native(kind), value).value();
  }
  return row;
}

ComputedRow column_row(const schema::Column& column) {
  const bool is_clustering = column.kind == schema::ColumnKind::kClustering;
  return {{"column_name", column.name},
          {"clustering_order", !is_clustering      ? "none"
                               : column.descending ? "desc"
                                                   : "asc"},
          {"column_name_bytes", column.name},
          {"kind", kind_name(column.kind)},
          {"position", types::encode_int(column.is_key() ? static_cast<std::int32_t>(column.position) : -1)},
          {"type", types::to_cql(*column.type)}};
}

std::vector<ComputedRow> rows_about(const schema::Table& table, std::string_view about) {
  std::vector<ComputedRow> rows;
  if (about == "tables") {
    rows.push_back(table_row(table));
  } else if (about == "columns") {
    std::ranges::transform(table.columns, std::back_inserter(rows), column_row);
  } else if (about == "dropped_columns") {
    for (const schema::DroppedColumn& column : table.dropped_columns) {
      rows.push_back({{"column_name", column.name},
                      {"dropped_time", types::encode_bigint(column.dropped_at / 1000)},
                      {"kind", kind_name(column.kind)},
                      {"type", types::to_cql(*column.type)}});
    }
  } else if (about == "indexes") {
    for (const schema::Index& index : table.indexes) {
      rows.push_back({{"index_name", index.name},
                      {"kind", index.storage_attached ? "CUSTOM" : "COMPOSITES"},
                      {"options", text_map(index.options)}});
    }
  }
  return rows;
}

std::vector<ComputedRow> rows_about(const schema::Keyspace& keyspace, std::string_view about) {
  std::vector<ComputedRow> rows;
  if (about == "keyspaces") {
    rows.push_back({{"durable_writes", types::encode_boolean(keyspace.durable_writes)},
                    {"replication", text_map(keyspace.replication.to_options())}});
  } else if (about == "types") {
    for (const auto& [name, type] : keyspace.types) {
      std::vector<Bytes> field_types;
      for (const types::TypePtr& part : type->parts) field_types.push_back(types::to_cql(*part));
      rows.push_back({{"type_name", name},
                      {"field_names", types::pack_list(type->field_names)},
                      {"field_types", types::pack_list(field_types)}});
    }
  }
  for (const auto& [name, table] : keyspace.tables) {
    for (ComputedRow& row : rows_about(*table, about)) rows.emplace_back(std::move(row))["table_name"] = name;
  }
  return rows;
}

}  // namespace

std::vector<ComputedRow> schema_rows(const model::Read& read, const schema::Schema& schema) {
  const bool about_virtual = read.table->keyspace == "system_virtual_schema";
  const auto* wanted = std::get_if<model::PartitionKeys>(&read.partitions);
  std::vector<ComputedRow> rows;
  for (const auto& [name, keyspace] : schema.keyspaces) {
    if ((keyspace->kind == schema::Keyspace::Kind::kVirtual) != about_virtual) continue;
    if (wanted != nullptr && std::ranges::count(*wanted, name) == 0) continue;
    for (ComputedRow& row : rows_about(*keyspace, read.table->name))
      rows.emplace_back(std::move(row))["keyspace_name"] = name;
  }
  return rows;
}

}  // namespace sibila::node
