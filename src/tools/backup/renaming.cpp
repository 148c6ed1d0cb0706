#include "tools/backup/renaming.h"

#include "base/random.h"
#include "query/ddl/draft.h"

namespace sibila::tools {
namespace {

types::TypePtr moved_to(const std::string& keyspace, const types::TypePtr& type) {
  if (type->is_native()) return type;
  types::Type moved = *type;
  if (!moved.keyspace.empty()) moved.keyspace = keyspace;
  for (types::TypePtr& part : moved.parts) part = moved_to(keyspace, part);
  return std::make_shared<const types::Type>(std::move(moved));
}

schema::TablePtr moved_to(const std::string& keyspace, schema::Table table) {
  table.keyspace = keyspace;
  table.id = system_random().uuid();
  for (schema::Column& column : table.columns) column.type = moved_to(keyspace, column.type);
  for (schema::DroppedColumn& column : table.dropped_columns) column.type = moved_to(keyspace, column.type);
  return std::make_shared<const schema::Table>(std::move(table));
}

}  // namespace

Result<schema::Schema> renamed(const schema::Keyspace& keyspace, const std::string& name) {
  TRY(query::ddl::check_keyspace_name(name));
  schema::Keyspace copy = keyspace;
  copy.name = name;
  for (auto& [type_name, type] : copy.types) type = moved_to(name, type);
  for (auto& [table_name, table] : copy.tables) table = moved_to(name, *table);
  return schema::Schema{.keyspaces = {{name, std::make_shared<const schema::Keyspace>(std::move(copy))}}};
}

}  // namespace sibila::tools
