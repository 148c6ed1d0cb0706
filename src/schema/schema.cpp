#include "schema/schema.h"

namespace sibila::schema {

OptionMap Replication::to_options() const {
  const std::string package = "org.apache.cassandra.locator.";
  if (strategy == Strategy::kLocal) return {{"class", package + "LocalStrategy"}};
  const bool simple = strategy == Strategy::kSimple;
  OptionMap options{{"class", package + (simple ? "SimpleStrategy" : "NetworkTopologyStrategy")}};
  for (const auto& [data_centre, factor] : factors) {
    options[simple ? "replication_factor" : data_centre] = std::to_string(factor);
  }
  return options;
}

KeyspacePtr Schema::find_keyspace(std::string_view name) const {
  const auto found = keyspaces.find(name);
  return found == keyspaces.end() ? nullptr : found->second;
}

TablePtr Schema::find_table(std::string_view keyspace, std::string_view name) const {
  const auto holder = keyspaces.find(keyspace);
  if (holder == keyspaces.end()) return nullptr;
  const auto found = holder->second->tables.find(name);
  return found == holder->second->tables.end() ? nullptr : found->second;
}

const Role* Schema::find_role(std::string_view name) const {
  const auto found = roles.find(name);
  return found == roles.end() ? nullptr : found->second.get();
}

std::vector<TablePtr> stored_tables(const Schema& schema) {
  std::vector<TablePtr> all;
  for (const auto& [keyspace_name, keyspace] : schema.keyspaces) {
    if (keyspace->kind != Keyspace::Kind::kUser) continue;
    for (const auto& [name, table] : keyspace->tables) all.push_back(table);
  }
  return all;
}

}  // namespace sibila::schema
