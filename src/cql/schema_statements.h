#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cql/term.h"

/// These trees hold what was written. Whether it makes sense (one primary key, known options, a column
/// named twice) is for the statement's execution to judge.
namespace sibila::cql {

using PropertyMap = std::map<std::string, std::string>;

/// WITH a = constant AND b = {constant: constant}. Each constant is its bare text, whatever its kind.
/// The parser has refused a name that is given twice, here or inside a map.
using Properties = std::map<std::string, std::variant<std::string, PropertyMap>, std::less<>>;

struct Use {
  std::string keyspace;
};

struct Truncate {
  QualifiedName table;
};

struct CreateKeyspace {
  std::string name;
  bool if_not_exists = false;
  Properties properties;
};

struct AlterKeyspace {
  std::string name;
  bool if_exists = false;
  Properties properties;
};

struct DropKeyspace {
  std::string name;
  bool if_exists = false;
};

struct ColumnDefinition {
  std::string name;
  TypeName type;
  bool is_static = false;
};

struct PrimaryKey {
  std::vector<std::string> partition;
  std::vector<std::string> clustering;
};

struct ClusteringOrder {
  std::string column;
  bool descending = false;
};

struct CreateTable {
  QualifiedName table;
  bool if_not_exists = false;
  /// The parser has refused a column that is declared twice.
  std::vector<ColumnDefinition> columns;
  /// Written after a column or on its own. The parser has refused a second one.
  std::optional<PrimaryKey> primary_key;
  /// The parser has refused a column that is ordered twice.
  std::vector<ClusteringOrder> clustering_order;
  Properties properties;
};

struct Rename {
  std::string from;
  std::string to;
};

struct AlterTable {
  struct Add {
    std::vector<ColumnDefinition> columns;
    bool if_not_exists = false;
  };
  struct Drop {
    std::vector<std::string> columns;
    bool if_exists = false;
    std::optional<std::int64_t> timestamp;  ///< USING TIMESTAMP.
  };
  struct RenameColumns {
    std::vector<Rename> renames;
    bool if_exists = false;
  };
  /// ALTER c TYPE t, which is in the grammar only to be refused.
  struct ChangeType {
    std::string column;
    TypeName type;
  };

  QualifiedName table;
  bool if_exists = false;
  std::variant<Add, Drop, RenameColumns, ChangeType, Properties> change;
};

struct DropTable {
  QualifiedName table;
  bool if_exists = false;
};

struct FieldDefinition {
  std::string name;
  TypeName type;
};

struct CreateType {
  QualifiedName type;
  bool if_not_exists = false;
  std::vector<FieldDefinition> fields;
};

struct AlterType {
  struct Add {
    FieldDefinition field;
    bool if_not_exists = false;
  };
  struct RenameFields {
    std::vector<Rename> renames;
    bool if_exists = false;
  };
  /// ALTER f TYPE t, which is in the grammar only to be refused.
  struct ChangeType {
    FieldDefinition field;
  };

  QualifiedName type;
  bool if_exists = false;
  std::variant<Add, RenameFields, ChangeType> change;
};

struct DropType {
  QualifiedName type;
  bool if_exists = false;
};

struct IndexTarget {
  enum class Kind { kSimple, kValues, kKeys, kEntries, kFull };

  std::string column;
  Kind kind = Kind::kSimple;
};

struct CreateIndex {
  std::string name;  ///< Empty if none was written.
  QualifiedName table;
  bool if_not_exists = false;
  bool custom = false;                     ///< CREATE CUSTOM INDEX.
  std::vector<IndexTarget> targets;        ///< The grammar allows any number.
  std::optional<std::string> using_class;  ///< USING 'sai', as written.
  Properties properties;
};

/// DROP of a kind of thing that Sibila cannot create, so that there is none.
struct DropAbsent {
  std::string_view kind;  ///< As it opens a sentence: "Function".
  QualifiedName name;
  bool if_exists = false;
  std::optional<QualifiedName> table;  ///< Of a trigger.
};

struct DropIndex {
  QualifiedName index;
  bool if_exists = false;
};

struct Describe {
  enum class Kind {
    kCluster,
    kSchema,
    kFullSchema,
    kKeyspaces,
    kKeyspace,      ///< `name.keyspace` is empty for the current one.
    kOnlyKeyspace,  ///< Likewise.
    kTables,
    kTable,
    kIndex,
    kView,
    kTypes,
    kType,
    kFunctions,
    kFunction,
    kAggregates,
    kAggregate,
    kAny,  ///< DESCRIBE name: a keyspace, a table, a view or an index.
  };

  Kind kind = Kind::kSchema;
  QualifiedName name;
  bool with_internals = false;
};

}  // namespace sibila::cql
