#include "query/names.h"

#include "cql/identifier.h"

namespace sibila::query {

Result<std::string> keyspace_of(const cql::QualifiedName& name, std::string_view current_keyspace) {
  if (!name.keyspace.empty()) return name.keyspace;
  if (!current_keyspace.empty()) return std::string(current_keyspace);
  return invalid("No keyspace has been specified. USE a keyspace, or explicitly specify keyspace.tablename");
}

Result<schema::TablePtr> find_table(const schema::Schema& schema, const cql::QualifiedName& name,
                                    std::string_view current_keyspace) {
  const std::string keyspace = TRY(keyspace_of(name, current_keyspace));
  if (schema::TablePtr table = schema.find_table(keyspace, name.name); table && !table->is_ledger())
    return table;
  if (!schema.keyspaces.contains(keyspace)) return invalid("keyspace {} does not exist", keyspace);
  return invalid("table {} does not exist", name.name);
}

Result<const schema::Column*> find_column(const schema::Table& table, std::string_view name) {
  if (const schema::Column* column = table.find_column(name)) return column;
  return invalid("Undefined column name {} in table {}", cql::quote_if_needed(name), qualified_name(table));
}

std::string qualified_name(const schema::Table& table) {
  return cql::quote_if_needed(table.keyspace) + "." + cql::quote_if_needed(table.name);
}

std::string column_names(std::span<const schema::Column> columns) {
  std::string names;
  for (const schema::Column& column : columns) names += (names.empty() ? "" : ", ") + column.name;
  return names;
}

}  // namespace sibila::query
