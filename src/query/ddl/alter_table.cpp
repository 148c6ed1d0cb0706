#include <algorithm>

#include "base/text.h"
#include "query/ddl/draft.h"
#include "query/ddl/properties.h"
#include "query/ddl/table_options.h"
#include "query/ddl/views.h"
#include "query/names.h"

namespace sibila::query::ddl {
namespace {

using Alter = cql::AlterTable;

std::string indexes_on(const schema::Table& table, const schema::Column& column) {
  std::vector<std::string> names;
  for (const schema::Index& index : table.indexes) {
    if (index.column == column.id) names.push_back(index.name);
  }
  return join(names);
}

/// A dropped column outlives its user types, so it keeps them as tuples.
types::TypePtr without_user_types(const types::TypePtr& type) {
  types::Type plain = *type;
  for (types::TypePtr& part : plain.parts) part = without_user_types(part);
  return plain.kind == types::TypeKind::kUser ? types::tuple_of(plain.parts)
                                              : std::make_shared<const types::Type>(std::move(plain));
}

/// Cassandra stores some types' values without a length, and cannot read those as any other's.
bool is_stored_alike(const types::Type& dropped, const types::Type& added) {
  using enum types::TypeKind;
  constexpr std::array kFixed{kBoolean, kInt, kBigint, kFloat, kDouble, kTimestamp, kUuid, kTimeuuid};
  if (added.kind == kUser ||
      std::ranges::count(kFixed, dropped.kind) != std::ranges::count(kFixed, added.kind))
    return false;
  for (std::size_t i = 0; i < std::min(dropped.parts.size(), added.parts.size()); ++i) {
    if (!is_stored_alike(*dropped.parts[i], *added.parts[i])) return false;
  }
  return true;
}

Result<> check_not_dropped_otherwise(const schema::Table& table, const schema::Column& column) {
  const auto dropped = std::ranges::find(table.dropped_columns, column.name, &schema::DroppedColumn::name);
  if (dropped == table.dropped_columns.end()) return {};
  if (dropped->type->is_multi_cell() != column.type->is_multi_cell() ||
      !is_stored_alike(*dropped->type, *column.type) ||
      types::fit(*dropped->type, *column.type) == types::Fit::kNone) {
    return invalid(
        "Cannot add a column '{0}' of type {1}, incompatible with previously dropped column '{0}' of type "
        "{2}",
        column.name, types::to_cql(*column.type), types::to_cql(*dropped->type));
  }
  if (dropped->kind != column.kind) {
    const bool is_static = column.kind == schema::ColumnKind::kStatic;
    return invalid(
        "Cannot re-add previously dropped column '{}' of kind {}, incompatible with previous kind {}",
        column.name, is_static ? "STATIC" : "REGULAR", is_static ? "REGULAR" : "STATIC");
  }
  if (table.has_counters()) return invalid("Cannot re-add previously dropped counter column {}", column.name);
  return {};
}

Result<> alter(schema::Table& table, const Alter::Add& add, const Draft& draft) {
  const bool holds_counters = table.has_counters();
  TRY(check_column_count(table.columns.size() + add.columns.size()));
  for (const cql::ColumnDefinition& definition : add.columns) {
    const schema::Column column{
        definition.name,
        TRY(resolve_column_type(definition.type, *draft.schema().find_keyspace(table.keyspace),
                                definition.name)),
        definition.is_static ? schema::ColumnKind::kStatic : schema::ColumnKind::kRegular};
    if (table.find_column(column.name) != nullptr) {
      if (add.if_not_exists) continue;
      return invalid("Column with name '{}' already exists", column.name);
    }
    if (definition.is_static && table.clustering_size == 0) {
      return invalid(
          "Static columns are only useful (and thus allowed) if the table has at least one clustering "
          "column");
    }
    TRY(check_not_dropped_otherwise(table, column));
    if ((column.type->kind == types::TypeKind::kCounter) != holds_counters) {
      return misconfigured("{}.{}: Cannot have a {}counter column (\"{}\") in a {}counter table",
                           table.keyspace, table.name, holds_counters ? "non " : "", column.name,
                           holds_counters ? "" : "non ");
    }
    table.add_column(column);
  }
  return {};
}

Result<> alter(schema::Table& table, const Alter::Drop& drop, const Draft& draft) {
  for (const std::string& name : drop.columns) {
    const schema::Column* column = table.find_column(name);
    if (column == nullptr) {
      if (drop.if_exists) continue;
      return invalid("Column {} was not found in table '{}'", name, qualified_name(table));
    }
    if (column->is_key()) return invalid("Cannot drop PRIMARY KEY column {}", name);
    if (column->type->kind == types::TypeKind::kUser && !column->type->frozen) {
      return invalid("Cannot drop non-frozen column {} of user type {}", name, types::to_cql(*column->type));
    }
    if (const std::string indexes = indexes_on(table, *column); !indexes.empty()) {
      return invalid("Cannot drop column {} because it has dependent secondary indexes ({})", name, indexes);
    }
    if (!table.dependent_views.empty())
      return invalid("Cannot drop column {} on base table {} with materialized views", name, table.name);
    Timestamp dropped_at = drop.timestamp ? *drop.timestamp : draft.environment().clock.next_timestamp();
    const auto earlier = std::ranges::find(table.dropped_columns, name, &schema::DroppedColumn::name);
    if (earlier != table.dropped_columns.end()) {
      // What an earlier drop deleted stays deleted.
      if (earlier->id == column->id) dropped_at = std::max(dropped_at, earlier->dropped_at);
      table.dropped_columns.erase(earlier);
    }
    table.dropped_columns.push_back(
        {name, without_user_types(column->type), column->kind, dropped_at, column->id});
    table.columns.erase(table.columns.begin() + (column - table.columns.data()));
  }
  return {};
}

Result<> alter(schema::Table& table, const Alter::RenameColumns& change, const Draft& /*draft*/) {
  for (const auto& [from, to] : change.renames) {
    // Cassandra refuses a missing column even with IF EXISTS.
    const auto column = table.columns.begin() + (TRY(find_column(table, from)) - table.columns.data());
    if (!column->is_key()) return invalid("Cannot rename non PRIMARY KEY column {}", from);
    if (table.find_column(to) != nullptr) {
      return invalid(
          "Cannot rename column {} to {} in table '{}'; another column with that name already exists", from,
          to, qualified_name(table));
    }
    if (const std::string indexes = indexes_on(table, *column); !indexes.empty()) {
      return invalid("Can't rename column {} because it has dependent secondary indexes ({})", from, indexes);
    }
    column->name = to;
  }
  return {};
}

Result<> alter(schema::Table& /*table*/, const Alter::ChangeType& /*change*/, const Draft& /*draft*/) {
  return invalid("Altering column types is no longer supported");
}

Result<> alter(schema::Table& table, const cql::Properties& properties, const Draft& /*draft*/) {
  TRY(set_table_options(table.options, properties));
  if (properties.contains("id")) return misconfigured("Cannot alter table id.");
  if (!table.dependent_views.empty() && table.options.gc_grace_seconds == 0) {
    return invalid("Cannot alter gc_grace_seconds of the base table of a materialized view to 0, {}",
                   kGraceReason);
  }
  if (table.has_counters() && table.options.default_time_to_live > 0) {
    return invalid("Cannot set default_time_to_live on a table with counters");
  }
  return {};
}

/// Null if it is missing and may be.
Result<schema::TablePtr> table_to_change(const cql::QualifiedName& name, bool may_be_missing,
                                         const Draft& draft) {
  TRY(draft.user_keyspace(name));
  const std::string keyspace = TRY(keyspace_of(name, draft.current_keyspace()));
  const schema::TablePtr table = draft.schema().find_table(keyspace, name.name);
  if (table && !table->is_ledger()) return table;
  if (may_be_missing) return nullptr;
  return invalid("Table '{}.{}' doesn't exist", keyspace, name.name);
}

}  // namespace

Result<Outcome> run(const cql::AlterTable& statement, Draft& draft) {
  const schema::TablePtr current = TRY(table_to_change(statement.table, statement.if_exists, draft));
  if (!current) return Outcome();
  if (current->view)
    return invalid("Cannot use ALTER TABLE on a materialized view; use ALTER MATERIALIZED VIEW instead");
  schema::Table table = *current;
  TRY(std::visit([&](const auto& change) { return alter(table, change, draft); }, statement.change));
  table.arrange_columns();
  if (!std::holds_alternative<cql::Properties>(statement.change) && schema::same_shape(table, *current))
    return Outcome();
  schema::Keyspace keyspace = *draft.schema().find_keyspace(table.keyspace);
  set_table(keyspace, table);
  if (std::holds_alternative<Alter::RenameColumns>(statement.change))
    TRY(follow_renames(keyspace, table, draft));
  if (!table.dependent_views.empty()) TRY(follow_columns(keyspace, draft));
  return draft.put(std::move(keyspace),
                   Draft::Change{Draft::Change::Kind::kUpdated, Draft::Change::Target::kTable, table.keyspace,
                                 table.name});
}

Result<Outcome> run(const cql::DropTable& statement, Draft& draft) {
  const schema::TablePtr table = TRY(table_to_change(statement.table, statement.if_exists, draft));
  if (!table) return Outcome();
  if (table->view)
    return invalid(
        "Cannot use DROP TABLE on a materialized view. Please use DROP MATERIALIZED VIEW instead.");
  if (!table->dependent_views.empty()) {
    return invalid("Cannot drop a table when materialized views still depend on it ({}). Drop {} first",
                   table->keyspace, join(table->dependent_views));
  }
  schema::Keyspace keyspace = *draft.schema().find_keyspace(table->keyspace);
  keyspace.tables.erase(table->name);
  return draft.put(std::move(keyspace),
                   Draft::Change{Draft::Change::Kind::kDropped, Draft::Change::Target::kTable,
                                 table->keyspace, table->name});
}

Result<Outcome> run(const cql::Truncate& statement, Draft& draft) {
  TRY(draft.user_keyspace(statement.table));
  schema::Table table = *TRY(find_table(draft.schema(), statement.table, draft.current_keyspace()));
  if (table.view)
    return invalid("Cannot TRUNCATE materialized view directly; must truncate base table instead");
  table.generation = draft.new_generation();
  for (schema::Index& index : table.indexes) index.generation = draft.new_generation();
  schema::Keyspace keyspace = *draft.schema().find_keyspace(table.keyspace);
  TRY(follow_truncate(keyspace, table, draft));
  set_table(keyspace, std::move(table));
  return draft.put(std::move(keyspace), std::nullopt);
}

}  // namespace sibila::query::ddl
