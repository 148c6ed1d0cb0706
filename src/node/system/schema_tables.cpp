#include <algorithm>
#include <array>

#include "cql/parser.h"
#include "cql/print_view.h"
#include "node/system/tables.h"
#include "types/composite.h"
#include "types/literal.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

constexpr std::string_view kOptionColumns = R"(
  additional_write_policy text, allow_auto_snapshot boolean, bloom_filter_fp_chance double,
  caching frozen<map<text, text>>, cdc boolean, comment text, compaction frozen<map<text, text>>,
  compression frozen<map<text, text>>, crc_check_chance double, dclocal_read_repair_chance double,
  default_time_to_live int, extensions frozen<map<text, blob>>, gc_grace_seconds int, id uuid,
  incremental_backups boolean, max_index_interval int, memtable text, memtable_flush_period_in_ms int,
  min_index_interval int, read_repair text, read_repair_chance double, speculative_retry text)";

constexpr std::string_view kColumnsTable = R"((
  keyspace_name text, table_name text, column_name text, clustering_order text, column_name_bytes blob,
  kind text, position int, type text, PRIMARY KEY (keyspace_name, table_name, column_name)))";

const char* kind_name(schema::ColumnKind kind) {
  return std::array{"partition_key", "clustering", "static", "regular"}[static_cast<std::size_t>(kind)];
}

ComputedRow options_row(const schema::Table& table) {
  ComputedRow row{{"id", table.id},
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

ComputedRows table_rows(const schema::Table& table) {
  if (table.view) return {};
  ComputedRow row = options_row(table);
  row["flags"] = types::pack_list(table.has_counters() ? std::vector<Bytes>{"compound", "counter"}
                                                       : std::vector<Bytes>{"compound"});
  return {row};
}

/// A view of Sibila's own shows its first table. system_views.views has its whole query.
ComputedRows view_rows(const schema::Keyspace& keyspace) {
  ComputedRows rows;
  for (const auto& [name, table] : keyspace.tables) {
    if (!table->view) continue;
    const schema::Table& base = *keyspace.tables.at(table->view->sources.front());
    const cql::ViewQuery query = cql::parse_view_query(table->view->query).value_or(cql::ViewQuery());
    ComputedRow& row = rows.emplace_back(options_row(*table));
    row["view_name"] = name;
    row["base_table_id"] = base.id;
    row["base_table_name"] = base.name;
    row["include_all_columns"] = types::encode_boolean(query.selectors.empty());
    row["where_clause"] = query.where ? cql::to_cql(*query.where) : "";
  }
  return rows;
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

ComputedRows column_rows(const schema::Table& table) {
  ComputedRows rows;
  for (const schema::Column& column : table.columns) {
    if (!table.hides(column)) rows.push_back(column_row(column));
  }
  return rows;
}

ComputedRows dropped_column_rows(const schema::Table& table) {
  ComputedRows rows;
  for (const schema::DroppedColumn& column : table.dropped_columns) {
    rows.push_back({{"column_name", column.name},
                    {"dropped_time", types::encode_bigint(column.dropped_at / 1000)},
                    {"kind", kind_name(column.kind)},
                    {"type", types::to_cql(*column.type)}});
  }
  return rows;
}

ComputedRows index_rows(const schema::Table& table) {
  ComputedRows rows;
  for (const schema::Index& index : table.indexes) {
    rows.push_back({{"index_name", index.name},
                    {"kind", index.storage_attached ? "CUSTOM" : "COMPOSITES"},
                    {"options", text_map(index.options)}});
  }
  return rows;
}

ComputedRows keyspace_rows(const schema::Keyspace& keyspace) {
  return {ComputedRow{{"durable_writes", types::encode_boolean(keyspace.durable_writes)},
                      {"replication", text_map(keyspace.replication.to_options())}}};
}

ComputedRows type_rows(const schema::Keyspace& keyspace) {
  ComputedRows rows;
  for (const auto& [name, type] : keyspace.types) {
    std::vector<Bytes> field_types;
    for (const types::TypePtr& part : type->parts) field_types.push_back(types::to_cql(*part));
    rows.push_back({{"type_name", name},
                    {"field_names", types::pack_list(type->field_names)},
                    {"field_types", types::pack_list(field_types)}});
  }
  return rows;
}

using RowsOfKeyspace = std::function<ComputedRows(const schema::Keyspace&)>;

/// Fills in `table_name`.
RowsOfKeyspace of_each_table(ComputedRows (*rows_of)(const schema::Table&)) {
  return [rows_of](const schema::Keyspace& keyspace) {
    ComputedRows rows;
    for (const auto& [name, table] : keyspace.tables) {
      if (table->is_ledger()) continue;
      for (ComputedRow& row : rows_of(*table)) rows.emplace_back(std::move(row))["table_name"] = name;
    }
    return rows;
  };
}

/// Fills in `keyspace_name`. A table of a virtual keyspace tells of the virtual keyspaces, and any other
/// table of all the rest.
VirtualTable::Reader for_each_keyspace(RowsOfKeyspace rows_of_one) {
  return [rows_of = std::move(rows_of_one)](SystemState& state, const model::Read& read,
                                            Completion<ComputedRows> done) {
    constexpr auto kVirtual = schema::Keyspace::Kind::kVirtual;
    const schema::SchemaPtr schema = state.router.schema();
    const bool is_about_virtual = schema->find_keyspace(read.table->keyspace)->kind == kVirtual;
    const auto* wanted = std::get_if<model::PartitionKeys>(&read.partitions);
    ComputedRows rows;
    for (const auto& [name, keyspace] : schema->keyspaces) {
      if ((keyspace->kind == kVirtual) != is_about_virtual) continue;
      if (wanted != nullptr && std::ranges::count(*wanted, name) == 0) continue;
      for (ComputedRow& row : rows_of(*keyspace)) rows.emplace_back(std::move(row))["keyspace_name"] = name;
    }
    done(std::move(rows));
  };
}

}  // namespace

std::vector<VirtualTable> schema_tables() {
  return {
      {.keyspace = "system_schema",
       .name = "keyspaces",
       .definition = R"(
         (keyspace_name text PRIMARY KEY, durable_writes boolean, replication frozen<map<text, text>>))",
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(keyspace_rows)},
      {.keyspace = "system_schema",
       .name = "tables",
       .definition = fmt::format(R"(
         (keyspace_name text, table_name text, flags frozen<set<text>>, {},
         PRIMARY KEY (keyspace_name, table_name)))",
                                 kOptionColumns),
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(of_each_table(table_rows))},
      {.keyspace = "system_schema",
       .name = "columns",
       .definition = std::string(kColumnsTable),
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(of_each_table(column_rows))},
      {.keyspace = "system_schema",
       .name = "dropped_columns",
       .definition = R"(
         (keyspace_name text, table_name text, column_name text, dropped_time timestamp, kind text,
         type text, PRIMARY KEY (keyspace_name, table_name, column_name)))",
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(of_each_table(dropped_column_rows))},
      {.keyspace = "system_schema",
       .name = "indexes",
       .definition = R"(
         (keyspace_name text, table_name text, index_name text, kind text, options frozen<map<text, text>>,
         PRIMARY KEY (keyspace_name, table_name, index_name)))",
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(of_each_table(index_rows))},
      {.keyspace = "system_schema",
       .name = "types",
       .definition = R"(
         (keyspace_name text, type_name text, field_names frozen<list<text>>,
         field_types frozen<list<text>>, PRIMARY KEY (keyspace_name, type_name)))",
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(type_rows)},
      {.keyspace = "system_schema",
       .name = "views",
       .definition = fmt::format(R"(
         (keyspace_name text, view_name text, base_table_id uuid, base_table_name text,
         include_all_columns boolean, where_clause text, {}, PRIMARY KEY (keyspace_name, view_name)))",
                                 kOptionColumns),
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(view_rows)},
      {.keyspace = "system_schema",
       .name = "column_masks",
       .definition = R"(
         (keyspace_name text, table_name text, column_name text,
         function_argument_nulls frozen<list<boolean>>, function_argument_types frozen<list<text>>,
         function_argument_values frozen<list<text>>, function_keyspace text, function_name text,
         PRIMARY KEY (keyspace_name, table_name, column_name)))",
       .audience = Audience::kEveryone},
      {.keyspace = "system_schema",
       .name = "triggers",
       .definition = R"(
         (keyspace_name text, table_name text, trigger_name text, options frozen<map<text, text>>,
         PRIMARY KEY (keyspace_name, table_name, trigger_name)))",
       .audience = Audience::kEveryone},
      {.keyspace = "system_schema",
       .name = "functions",
       .definition = R"(
         (keyspace_name text, function_name text, argument_types frozen<list<text>>,
         argument_names frozen<list<text>>, body text, called_on_null_input boolean, language text,
         return_type text, PRIMARY KEY (keyspace_name, function_name, argument_types)))",
       .audience = Audience::kEveryone},
      {.keyspace = "system_schema",
       .name = "aggregates",
       .definition = R"(
         (keyspace_name text, aggregate_name text, argument_types frozen<list<text>>, final_func text,
         initcond text, return_type text, state_func text, state_type text,
         PRIMARY KEY (keyspace_name, aggregate_name, argument_types)))",
       .audience = Audience::kEveryone},
      {.keyspace = "system_virtual_schema",
       .name = "keyspaces",
       .definition = R"(
         (keyspace_name text PRIMARY KEY)
         WITH comment = 'virtual keyspace definitions')",
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(keyspace_rows)},
      {.keyspace = "system_virtual_schema",
       .name = "tables",
       .definition = R"(
         (keyspace_name text, table_name text, comment text, PRIMARY KEY (keyspace_name, table_name))
         WITH comment = 'virtual table definitions')",
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(of_each_table(table_rows))},
      {.keyspace = "system_virtual_schema",
       .name = "columns",
       .definition = fmt::format("{} WITH comment = 'virtual column definitions'", kColumnsTable),
       .audience = Audience::kEveryone,
       .read = for_each_keyspace(of_each_table(column_rows))},
  };
}

}  // namespace sibila::node
