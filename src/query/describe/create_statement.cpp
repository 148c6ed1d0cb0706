#include "query/describe/create_statement.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "cql/identifier.h"
#include "cql/parser.h"
#include "cql/print_view.h"
#include "query/ddl/views.h"
#include "query/names.h"
#include "types/uuid.h"

namespace sibila::query::describe {
namespace {

using cql::quote_if_needed;

std::string map_literal(const schema::OptionMap& options, std::string_view first = {}) {
  std::vector<std::string> entries;
  for (const auto& [key, value] : options) {
    entries.insert(key == first ? entries.begin() : entries.end(),
                   quote(key, '\'') + ": " + quote(value, '\''));
  }
  return "{" + join(entries) + "}";
}

std::string quoted_names(std::span<const schema::Column> columns) {
  std::vector<std::string> names;
  for (const schema::Column& column : columns) names.push_back(quote_if_needed(column.name));
  return join(names);
}

std::string column_line(const std::string& name, const types::Type& type, schema::ColumnKind kind) {
  return fmt::format("    {} {}{}", quote_if_needed(name), types::to_cql(type),
                     kind == schema::ColumnKind::kStatic ? " static" : "");
}

std::string primary_key_line(const schema::Table& table) {
  const std::string partition = quoted_names(table.partition_key());
  return fmt::format("    PRIMARY KEY ({}{}{})",
                     table.partition_key_size > 1 ? "(" + partition + ")" : partition,
                     table.clustering_size > 0 ? ", " : "", quoted_names(table.clustering()));
}

std::string column_list(const schema::Table& table, bool with_dropped) {
  std::vector<std::string> lines;
  std::vector<schema::Column> columns = table.columns;
  std::ranges::stable_sort(columns, {}, [](const schema::Column& column) {
    return std::pair(column.kind, column.type->is_multi_cell());
  });
  for (const schema::Column& column : columns)
    lines.push_back(column_line(column.name, *column.type, column.kind));
  for (const schema::DroppedColumn& column : table.dropped_columns) {
    if (with_dropped && table.find_column(column.name) == nullptr) {
      lines.push_back(column_line(column.name, *column.type, column.kind));
    }
  }
  if (table.partition_key_size + table.clustering_size == 1) {
    lines.front() += " PRIMARY KEY";
  } else {
    lines.push_back(primary_key_line(table));
  }
  return join(lines, ",\n");
}

std::string with_clause(const schema::Table& table, bool with_id, bool only_comment) {
  std::vector<std::string> options;
  if (with_id) options.push_back("ID = " + types::format_uuid(table.id));
  std::vector<std::string> order;
  for (const schema::Column& column : table.clustering()) {
    order.push_back(quote_if_needed(column.name) + (column.descending ? " DESC" : " ASC"));
  }
  if (!order.empty()) options.push_back("CLUSTERING ORDER BY (" + join(order) + ")");
  for (const auto& [name, kind, unused] : schema::option_specs()) {
    if ((only_comment && name != "comment") || (table.view && name == "default_time_to_live")) continue;
    const std::string value =
        kind == types::TypeKind::kMap ? map_literal(table.options.map(name)) : table.options.scalar(name);
    options.push_back(
        fmt::format("{} = {}", name, kind == types::TypeKind::kText ? quote(value, '\'') : value));
  }
  if (table.view && table.view->outlives_rows)
    options.push_back(fmt::format("{} = true", ddl::kOutlivesOption));
  return join(options, "\n    AND ");
}

std::string for_reference(std::string_view kind, const std::string& name, const std::string& structure) {
  return fmt::format(
      "/*\nWarning: {} {} is a virtual {} and cannot be recreated with CQL.\nStructure, for "
      "reference:\nVIRTUAL {}\n*/",
      kind, name, to_lower(kind), structure);
}

}  // namespace

std::string create_statement(const schema::Keyspace& keyspace) {
  const std::string name = quote_if_needed(keyspace.name);
  if (keyspace.kind == schema::Keyspace::Kind::kVirtual)
    return for_reference("Keyspace", name, "KEYSPACE " + name + ";");
  schema::OptionMap replication = keyspace.replication.to_options();
  replication["class"].erase(0, replication["class"].rfind('.') + 1);
  return fmt::format("CREATE KEYSPACE {} WITH replication = {}  AND durable_writes = {};", name,
                     map_literal(replication, "class"), keyspace.durable_writes);
}

std::string create_statement(const types::Type& user_type) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < user_type.parts.size(); ++i) {
    lines.push_back(column_line(user_type.field_names[i], *user_type.parts[i], schema::ColumnKind::kRegular));
  }
  return fmt::format("CREATE TYPE {}.{} (\n{}\n);", quote_if_needed(user_type.keyspace),
                     cql::quote_type_if_needed(user_type.name), join(lines, ",\n"));
}

std::string create_statement(const schema::Table& table, const schema::Index& index) {
  schema::OptionMap options = index.options;
  std::string text =
      fmt::format("CREATE {}INDEX {} ON {} ({})", index.storage_attached ? "CUSTOM " : "",
                  quote_if_needed(index.name), qualified_name(table), options.extract("target").mapped());
  if (index.storage_attached) text += " USING " + quote(options.extract("class_name").mapped(), '\'');
  if (!options.empty()) text += " WITH OPTIONS = " + map_literal(options);
  return text + ";";
}

std::string create_view_statement(const schema::Table& view) {
  const cql::ViewQuery query = cql::parse_view_query(view.view.value().query).value_or(cql::ViewQuery());
  return fmt::format("CREATE MATERIALIZED VIEW {} AS\n    {}\n{}\n WITH {};", qualified_name(view),
                     cql::to_cql(query, view.keyspace), primary_key_line(view),
                     with_clause(view, false, false));
}

std::string create_statement(const schema::Keyspace& keyspace, const schema::Table& table,
                             bool with_internals) {
  const bool is_virtual = keyspace.kind == schema::Keyspace::Kind::kVirtual;
  const std::string name = qualified_name(table);
  std::string text = fmt::format("TABLE {} (\n{}\n) WITH {};", name, column_list(table, with_internals),
                                 with_clause(table, with_internals && !is_virtual, is_virtual));
  if (is_virtual) return for_reference("Table", name, text);
  for (const schema::DroppedColumn& dropped :
       std::span(table.dropped_columns).first(with_internals ? table.dropped_columns.size() : 0)) {
    text += fmt::format("\nALTER TABLE {} DROP {} USING TIMESTAMP {};", name, quote_if_needed(dropped.name),
                        dropped.dropped_at);
    if (const schema::Column* again = table.find_column(dropped.name)) {
      text += fmt::format("\nALTER TABLE {} ADD {};", name,
                          trim(column_line(again->name, *again->type, again->kind)));
    }
  }
  return "CREATE " + text;
}

}  // namespace sibila::query::describe
