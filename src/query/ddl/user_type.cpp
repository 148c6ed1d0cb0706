#include <algorithm>

#include "base/text.h"
#include "cql/print.h"
#include "query/ddl/views.h"
#include "query/names.h"

namespace sibila::query::ddl {
namespace {

bool uses_type(const types::Type& type, std::string_view name) {
  return (type.kind == types::TypeKind::kUser && type.name == name) ||
         std::ranges::any_of(type.parts, [&](const types::TypePtr& part) { return uses_type(*part, name); });
}

/// `type`, with the new `definition` wherever it has that user type. There each field is one value, so it is
/// frozen, however the definition spells it.
types::TypePtr redefined(const types::TypePtr& type, const types::Type& definition) {
  if (!uses_type(*type, definition.name)) return type;
  if (type->kind == types::TypeKind::kUser && type->name == definition.name) {
    return types::user_type(definition.keyspace, definition.name, definition.field_names, definition.parts,
                            type->frozen);
  }
  types::Type copy = *type;
  for (types::TypePtr& part : copy.parts) part = redefined(part, definition);
  return std::make_shared<const types::Type>(std::move(copy));
}

std::vector<schema::TablePtr> tables_using(const schema::Keyspace& keyspace, std::string_view type_name,
                                           bool (*counts)(const schema::Column&)) {
  std::vector<schema::TablePtr> tables;
  for (const auto& [name, table] : keyspace.tables) {
    const auto uses = [&](const schema::Column& column) {
      return counts(column) && uses_type(*column.type, type_name);
    };
    if (std::ranges::any_of(table->columns, uses)) tables.push_back(table);
  }
  return tables;
}

Result<> check_field_type(const cql::TypeName& type) {
  if (type.kind == cql::TypeName::Kind::kUser && !type.frozen)
    return invalid("A user type cannot contain non-frozen UDTs");
  if (type.kind == cql::TypeName::Kind::kNative && type.name.name == "counter")
    return invalid("A user type cannot contain counters");
  return {};
}

Result<> add_field(types::Type& type, const cql::FieldDefinition& field, const schema::Keyspace& keyspace) {
  const types::TypePtr field_type = TRY(resolve_type(field.type, keyspace));
  type.field_names.push_back(field.name);
  type.parts.push_back(field_type);
  return {};
}

Result<> alter_type(types::Type& type, const cql::AlterType::Add& add, const schema::Keyspace& keyspace) {
  const std::string& name = add.field.name;
  TRY(check_field_type(add.field.type));
  if (type.find_field(name)) {
    if (add.if_not_exists) return {};
    return invalid("Cannot add field {0} to type {1}.{2}: a field with name {0} already exists", name,
                   type.keyspace, type.name);
  }
  TRY(add_field(type, add.field, keyspace));
  const types::Type& added = *type.parts.back();
  const auto refusal = [&](const std::string& reason) {
    return invalid("Cannot add new field {} of type {} to user type {}.{} as {}", name,
                   cql::echo_type(add.field.type, keyspace.name), type.keyspace, type.name, reason);
  };
  if (uses_type(added, type.name)) return refusal("it would create a circular reference");
  const auto is_in_partition_key = [](const schema::Column& column) {
    return column.kind == schema::ColumnKind::kPartitionKey;
  };
  std::vector<std::string> keyed;
  for (const schema::TablePtr& table : tables_using(keyspace, type.name, is_in_partition_key))
    keyed.push_back(qualified_name(*table));
  if (!keyed.empty())
    return refusal("the type is being used in partition key by the following tables: " + join(keyed));
  return {};
}

Result<> alter_type(types::Type& type, const cql::AlterType::RenameFields& change,
                    const schema::Keyspace& /*keyspace*/) {
  const types::Type before = type;
  for (const auto& [from, to] : change.renames) {
    if (const auto position = before.find_field(from)) {
      type.field_names[*position] = to;
    } else if (!change.if_exists) {
      return invalid("Unkown field {} in user type {}.{}", from, type.keyspace, type.name);
    }
  }
  for (const std::string& name : type.field_names) {
    if (std::ranges::count(type.field_names, name) > 1)
      return invalid("Duplicate field name {} in type {}", name, type.keyspace);
  }
  return {};
}

Result<> alter_type(types::Type& /*type*/, const cql::AlterType::ChangeType& /*change*/,
                    const schema::Keyspace& /*keyspace*/) {
  return invalid("Altering field types is no longer supported");
}

/// Null if there is none.
Result<types::TypePtr> type_to_change(const cql::QualifiedName& name, const Draft& draft) {
  const schema::KeyspacePtr keyspace = TRY(draft.user_keyspace(name));
  return keyspace && keyspace->types.contains(name.name) ? keyspace->types.at(name.name) : nullptr;
}

Outcome put_types(Draft& draft, schema::Keyspace keyspace, Draft::Change::Kind kind,
                  const std::string& name) {
  Draft::Change change{kind, Draft::Change::Target::kType, keyspace.name, name};
  return draft.put(std::move(keyspace), std::move(change));
}

}  // namespace

Result<Outcome> run(const cql::CreateType& statement, Draft& draft) {
  const std::string& name = statement.type.name;
  schema::Keyspace keyspace = *TRY(draft.existing_keyspace(statement.type));
  if (keyspace.types.contains(name)) {
    if (statement.if_not_exists) return Outcome();
    return invalid("A user type with name '{}' already exists", name);
  }
  TRY(check_column_count(statement.fields.size()));
  types::Type type{.kind = types::TypeKind::kUser, .keyspace = keyspace.name, .name = name};
  for (const cql::FieldDefinition& field : statement.fields) {
    if (type.find_field(field.name))
      return invalid("Duplicate field name '{}' in type '{}'", field.name, name);
    TRY(check_field_type(field.type));
    TRY(add_field(type, field, keyspace));
  }
  TRY(check_type_size(type));
  keyspace.types[name] = std::make_shared<const types::Type>(std::move(type));
  return put_types(draft, std::move(keyspace), Draft::Change::Kind::kCreated, name);
}

Result<Outcome> run(const cql::AlterType& statement, Draft& draft) {
  const types::TypePtr current = TRY(type_to_change(statement.type, draft));
  if (!current && statement.if_exists) return Outcome();
  if (!current)
    return invalid("Type {}.{} doesn't exist", *keyspace_of(statement.type, draft.current_keyspace()),
                   statement.type.name);
  schema::Keyspace keyspace = *draft.schema().find_keyspace(current->keyspace);
  types::Type type = *current;
  TRY(std::visit([&](const auto& change) { return alter_type(type, change, keyspace); }, statement.change));
  if (type == *current) return Outcome();
  for (auto& [name, other] : keyspace.types) {
    other = name == type.name ? std::make_shared<const types::Type>(type) : redefined(other, type);
    TRY(check_type_size(*other));
  }
  for (auto& [name, table] : keyspace.tables) {
    schema::Table copy = *table;
    for (schema::Column& column : copy.columns) {
      column.type = redefined(column.type, type);
      TRY(check_type_size(*column.type));
    }
    if (!schema::same_shape(copy, *table)) table = std::make_shared<const schema::Table>(std::move(copy));
  }
  TRY(follow_types(keyspace, draft));
  return put_types(draft, std::move(keyspace), Draft::Change::Kind::kUpdated, type.name);
}

Result<Outcome> run(const cql::DropType& statement, Draft& draft) {
  const std::string& name = statement.type.name;
  const types::TypePtr type = TRY(type_to_change(statement.type, draft));
  if (!type && statement.if_exists) return Outcome();
  if (!type)
    return invalid("Type '{}.{}' doesn't exist", *keyspace_of(statement.type, draft.current_keyspace()),
                   name);
  schema::Keyspace keyspace = *draft.schema().find_keyspace(type->keyspace);
  keyspace.types.erase(name);
  std::vector<std::string> users;
  for (const auto& [other_name, other] : keyspace.types) {
    if (uses_type(*other, name)) users.push_back(other_name);
  }
  std::vector<std::string> tables;
  for (const schema::TablePtr& table :
       tables_using(keyspace, name, [](const schema::Column&) { return true; }))
    tables.push_back(table->name);
  if (!users.empty() || !tables.empty()) {
    return invalid("Cannot drop user type '{}.{}' as it is still used by {}", keyspace.name, name,
                   users.empty() ? "tables " + join(tables) : "user types " + join(users));
  }
  TRY(follow_types(keyspace, draft));
  return put_types(draft, std::move(keyspace), Draft::Change::Kind::kDropped, name);
}

}  // namespace sibila::query::ddl
