#include <algorithm>
#include <utility>

#include "base/text.h"
#include "cql/print.h"
#include "query/ddl/draft.h"
#include "query/ddl/properties.h"
#include "query/ddl/table_options.h"
#include "query/names.h"
#include "types/uuid.h"

namespace sibila::query::ddl {
namespace {

using schema::ColumnKind;

constexpr std::size_t kMaxTableName = 222;

Result<> add_key_column(schema::Table& table, std::vector<schema::Column>& declared, const std::string& name,
                        ColumnKind kind) {
  if (table.find_column(name) != nullptr) {
    return invalid("Duplicate column '{}' in PRIMARY KEY clause for table '{}'", name, table.name);
  }
  const auto column = std::ranges::find(declared, name, &schema::Column::name);
  if (column == declared.end()) {
    return invalid("Unknown column '{}' referenced in PRIMARY KEY for table '{}'", name, table.name);
  }
  TRY(check_key_type(name, *column->type));
  if (column->kind == ColumnKind::kStatic)
    return invalid("Static column '{}' cannot be part of the PRIMARY KEY", name);
  column->kind = kind;
  table.add_column(*column);
  return {};
}

Result<> set_clustering_order(schema::Table& table, const cql::CreateTable& statement) {
  const std::vector<std::string>& clustering = statement.primary_key->clustering;
  std::vector<std::string> strangers;
  for (const cql::ClusteringOrder& order : statement.clustering_order) {
    if (std::ranges::count(clustering, order.column) == 0) strangers.push_back(order.column);
  }
  if (!strangers.empty()) {
    return invalid(
        "Only clustering key columns can be defined in CLUSTERING ORDER directive: [{}] are not clustering "
        "columns",
        join(strangers));
  }
  for (std::size_t i = 0; i < statement.clustering_order.size(); ++i) {
    const cql::ClusteringOrder& order = statement.clustering_order[i];
    if (order.column == clustering[i]) {
      table.columns[table.partition_key_size + i].descending = order.descending;
    } else if (std::ranges::count(statement.clustering_order, clustering[i], &cql::ClusteringOrder::column) >
               0) {
      return invalid(
          "The order of columns in the CLUSTERING ORDER directive must match that of the clustering columns "
          "({} must "
          "appear before {})",
          clustering[i], order.column);
    } else {
      return invalid("Missing CLUSTERING ORDER for column {}", clustering[i]);
    }
  }
  return {};
}

Result<> add_columns(schema::Table& table, const cql::CreateTable& statement,
                     const schema::Keyspace& keyspace) {
  TRY(check_column_count(statement.columns.size()));
  std::vector<schema::Column> declared;
  for (const cql::ColumnDefinition& column : statement.columns) {
    declared.push_back({column.name, TRY(resolve_column_type(column.type, keyspace)),
                        column.is_static ? ColumnKind::kStatic : ColumnKind::kRegular});
  }
  const cql::PrimaryKey& key = *statement.primary_key;
  for (const std::string& name : key.partition)
    TRY(add_key_column(table, declared, name, ColumnKind::kPartitionKey));
  for (const std::string& name : key.clustering)
    TRY(add_key_column(table, declared, name, ColumnKind::kClustering));
  std::erase_if(declared, [](const schema::Column& column) { return column.is_key(); });
  for (const schema::Column& column : declared) table.add_column(column);
  table.arrange_columns();
  TRY(set_clustering_order(table, statement));
  if (table.static_size > 0 && table.clustering_size == 0) {
    return invalid(
        "Static columns are only useful (and thus allowed) if the table has at least one clustering column");
  }
  const auto counters = std::ranges::count(declared, types::TypeKind::kCounter,
                                           [](const auto& column) { return column.type->kind; });
  if (counters > 0 && std::cmp_less(counters, declared.size())) {
    return invalid("Cannot mix counter and non counter columns in the same table");
  }
  return {};
}

Result<Bytes> table_id(const cql::CreateTable& statement, const Draft& draft) {
  const std::string* given = TRY(text_property(statement.properties, "id"));
  if (given == nullptr) return draft.new_table_id();
  const std::optional<Bytes> id = types::parse_uuid(*given);
  if (!id) return misconfigured("Invalid table id");
  for (const auto& [keyspace_name, keyspace] : draft.schema().keyspaces) {
    for (const auto& [name, table] : keyspace->tables) {
      if (table->id != *id) continue;
      return fail_with(ErrorCode::kAlreadyExists,
                       fmt::format("ID {} used in CREATE TABLE statement is already used by table {}", *given,
                                   qualified_name(*table)),
                       {.keyspace = keyspace_name, .name = name});
    }
  }
  return *id;
}

}  // namespace

Failure already_exists(const schema::Table& table) {
  return fail_with(
      ErrorCode::kAlreadyExists,
      fmt::format("Cannot add already existing table \"{}\" to keyspace \"{}\"", table.name, table.keyspace),
      {.keyspace = table.keyspace, .name = table.name});
}

Result<> check_table_name(const std::string& keyspace, const std::string& name) {
  if (!is_plain_name(name)) {
    return misconfigured(
        "{0}.{1}: Table name must not be empty or not contain non-alphanumeric-underscore characters (got "
        "\"{1}\")",
        keyspace, name);
  }
  if (name.size() > kMaxTableName) {
    return invalid("Table name must not be more than {} characters long (got {} characters for \"{}\")",
                   kMaxTableName, name.size(), name);
  }
  return {};
}

Result<> check_key_type(const std::string& column, const types::Type& type) {
  if (type.is_multi_cell()) {
    const std::string spelled = type.is_collection()
                                    ? "collection type " + types::to_cql(type)
                                    : "user-defined type " + quote(type.keyspace + "." + type.name, '"');
    return invalid("Invalid non-frozen {} for PRIMARY KEY column '{}'", spelled, column);
  }
  if (type.kind == types::TypeKind::kCounter)
    return invalid("counter type is not supported for PRIMARY KEY column '{}'", column);
  if (type.contains(types::TypeKind::kDuration))
    return invalid("duration type is not supported for PRIMARY KEY column '{}'", column);
  return {};
}

Result<> check_column_count(std::size_t count) {
  constexpr std::size_t kMaxColumns = 10'000;
  if (count <= kMaxColumns) return {};
  return invalid("A table may have at most {} columns", kMaxColumns);
}

Result<Outcome> run(const cql::CreateTable& statement, Draft& draft) {
  const std::string& name = statement.table.name;
  if (!statement.primary_key)
    return invalid("No PRIMARY KEY specifed for table '{}' (exactly one required)",
                   cql::to_cql(statement.table));
  const schema::KeyspacePtr keyspace = TRY(draft.existing_keyspace(statement.table));
  TRY(check_table_name(keyspace->name, name));
  if (const schema::TablePtr existing = draft.schema().find_table(keyspace->name, name)) {
    if (statement.if_not_exists) return Outcome();
    return already_exists(*existing);
  }
  schema::Table table{.keyspace = keyspace->name, .name = name, .generation = draft.new_generation()};
  TRY(set_table_options(table.options, statement.properties));
  if (table.options.map("compaction").at("class").ends_with(".LeveledCompactionStrategy")) {
    table.options.scalars.try_emplace("bloom_filter_fp_chance", "0.1");
  }
  TRY(add_columns(table, statement, *keyspace));
  if (table.has_counters() && table.options.default_time_to_live > 0) {
    return invalid("Cannot set default_time_to_live on a table with counters");
  }
  table.id = TRY(table_id(statement, draft));
  return draft.put(std::move(table), Draft::Change::Kind::kCreated);
}

}  // namespace sibila::query::ddl
