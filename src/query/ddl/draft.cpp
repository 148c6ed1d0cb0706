#include "query/ddl/draft.h"

#include <algorithm>

#include "query/names.h"
#include "types/uuid.h"

namespace sibila::query::ddl {

Result<schema::KeyspacePtr> Draft::user_keyspace(std::string_view name) const {
  schema::KeyspacePtr keyspace = schema_.find_keyspace(name);
  if (!keyspace || keyspace->kind == schema::Keyspace::Kind::kUser) return keyspace;
  return fail(ErrorCode::kUnauthorized, "{} keyspace is not user-modifiable.", name);
}

Result<schema::KeyspacePtr> Draft::user_keyspace(const cql::QualifiedName& member) const {
  return user_keyspace(TRY(keyspace_of(member, current_keyspace_)));
}

Result<schema::KeyspacePtr> Draft::existing_keyspace(const cql::QualifiedName& member) const {
  if (schema::KeyspacePtr keyspace = TRY(user_keyspace(member))) return keyspace;
  return invalid("Keyspace '{}' doesn't exist", *keyspace_of(member, current_keyspace_));
}

Bytes Draft::new_table_id() const {
  return types::make_timeuuid(environment_.clock.next_instant(), environment_.random.next());
}

Outcome Draft::put(schema::Keyspace keyspace, std::optional<Change> change) {
  schema::KeyspacePtr& slot = schema_.keyspaces[keyspace.name];
  slot = std::make_shared<const schema::Keyspace>(std::move(keyspace));
  return {std::move(schema_), std::move(change), std::move(warnings_)};
}

Outcome Draft::put(schema::Table table, std::optional<Change::Kind> kind) {
  schema::Keyspace keyspace = *schema_.find_keyspace(table.keyspace);
  std::optional<Change> change;
  if (kind) change = {*kind, Change::Target::kTable, table.keyspace, table.name};
  set_table(keyspace, std::move(table));
  return put(std::move(keyspace), std::move(change));
}

Outcome Draft::drop_keyspace(const std::string& name) {
  schema_.keyspaces.erase(name);
  return {std::move(schema_), Change{Change::Kind::kDropped, Change::Target::kKeyspace, name}};
}

void set_table(schema::Keyspace& keyspace, schema::Table table) {
  schema::TablePtr& slot = keyspace.tables[table.name];
  slot = std::make_shared<const schema::Table>(std::move(table));
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return c == '_' || (c < 0x80 && std::isalnum(c) != 0);
  });
}

Result<Outcome> run(const cql::DropAbsent& statement, Draft& draft) {
  const std::string keyspace =
      TRY(keyspace_of(statement.table.value_or(statement.name), draft.current_keyspace()));
  if (statement.if_exists) return Outcome();
  if (statement.table)
    return invalid("Trigger '{}' on '{}.{}' doesn't exist", statement.name.name, keyspace,
                   statement.table->name);
  return invalid("{} '{}.{}' doesn't exist", statement.kind, keyspace, statement.name.name);
}

Result<Outcome> apply(const cql::Statement& statement, const schema::Schema& schema,
                      std::string_view current_keyspace, const Environment& environment) {
  Draft draft(schema, current_keyspace, environment);
  return std::visit(
      [&](const auto& one) -> Result<Outcome> {
        if constexpr (requires { run(one, draft); }) return run(one, draft);
        return invalid("This statement does not change the schema");
      },
      statement);
}

}  // namespace sibila::query::ddl
