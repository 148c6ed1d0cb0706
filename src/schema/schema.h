#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "schema/table.h"

namespace sibila::schema {

struct Replication {
  enum class Strategy { kLocal, kSimple, kNetworkTopology };

  Strategy strategy = Strategy::kSimple;
  /// By data centre; for kSimple, one entry with an empty name.
  std::map<std::string, int> factors;

  /// As system_schema and DESCRIBE show it, the class included.
  OptionMap to_options() const;
};

struct Keyspace {
  enum class Kind { kUser, kSystem, kVirtual };

  std::string name;
  Kind kind = Kind::kUser;
  Replication replication;
  bool durable_writes = true;
  std::map<std::string, TablePtr, std::less<>> tables;
  std::map<std::string, types::TypePtr, std::less<>> types;  ///< Not frozen.

  /// Whether it is one of the system keyspaces that Cassandra replicates, and lets ALTER KEYSPACE change.
  /// Here every node answers for all of such a keyspace, so its replication is only kept, to be shown.
  bool is_replicated_system() const {
    return kind == Kind::kSystem && replication.strategy != Replication::Strategy::kLocal;
  }
};
using KeyspacePtr = std::shared_ptr<const Keyspace>;

struct Role;
using RolePtr = std::shared_ptr<const Role>;

/// One version of all definitions. What a change does not touch keeps its pointer.
struct Schema {
  std::map<std::string, KeyspacePtr, std::less<>> keyspaces;
  Generation next_generation = 1;
  Bytes version;  ///< A UUID that every change replaces.
  std::map<std::string, RolePtr, std::less<>> roles;

  /// Null if there is none.
  KeyspacePtr find_keyspace(std::string_view name) const;
  TablePtr find_table(std::string_view keyspace, std::string_view name) const;
  const Role* find_role(std::string_view name) const;
};
using SchemaPtr = std::shared_ptr<const Schema>;

/// The tables and views of its users' keyspaces, and the ledgers of those views.
std::vector<TablePtr> stored_tables(const Schema& schema);

}  // namespace sibila::schema
