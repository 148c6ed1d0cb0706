#pragma once

#include <map>
#include <set>
#include <span>

#include "tools/copy/copy.h"
#include "tools/table_columns.h"

namespace sibila::tools::copy {

using TextMap = std::map<std::string, std::string>;

struct UserType {
  std::vector<std::string> field_names;
  std::vector<std::string> field_types;
};

struct Column : TableColumn {
  /// What its cells are: one value, or the elements or fields of a type that is not frozen.
  enum class Form { kWhole, kList, kSet, kMap, kFields };

  std::string cql;  ///< Its name in a statement.
  Form form = Form::kWhole;
  std::vector<std::string> fields;  ///< Likewise, for kFields.

  /// Such as "at timestamp, clustering, descending".
  std::string describe() const;
};

struct Table {
  std::string name;
  std::string id;
  std::vector<Column> columns;  ///< In the order of read_columns().
  std::size_t partition_size = 0;
  std::size_t key_size = 0;
  std::size_t statics_end = 0;
  TextMap options;  ///< Each value is a CQL literal.
  std::int32_t default_ttl = 0;
  bool is_compact = false;
  /// In the source it is a view, which the destination cannot keep.
  bool was_view = false;

  bool has_counters() const { return columns.back().type == "counter"; }
  /// "a, b", of the columns from `first` to before `end`.
  std::string names(std::size_t first, std::size_t end) const;
  /// "a = ? AND b = ?", for the key of a row or of the statics.
  std::string where(bool is_static) const;
};

struct Index {
  std::string name;
  std::string table;
  TextMap options;

  bool operator==(const Index&) const = default;
};

/// A view, or something that Cassandra has and Sibila lacks.
struct Extra {
  std::string kind;  ///< As CQL calls it: "materialized view".
  std::string name;
  std::string table;  ///< Empty if it belongs to none.
  /// Whether DESCRIBE gives a statement that creates it.
  bool is_described = false;

  bool operator==(const Extra&) const = default;
};

/// What one side's system tables say of its keyspace and its nodes.
struct Catalog {
  bool has_keyspace = false;
  TextMap replication;
  bool has_durable_writes = true;
  std::map<std::string, UserType> types;
  std::map<std::string, Table> tables;
  std::vector<Index> indexes;
  std::vector<Extra> extras;  ///< In an order in which they can be made.
  std::map<std::string, int> nodes_by_data_centre;
  std::set<Uuid> host_ids;

  /// Of the tables, only those `chosen` that exist; all if none is.
  static Result<Catalog> read(const Side& side, std::span<const std::string> chosen);

  /// The views in Sibila's own forms, for a destination that cannot keep them.
  Result<> turn_own_views_into_tables(const Side& side);

  /// What the other side should be read for: its own tables, or nothing, for all, if none was `chosen`.
  std::vector<std::string> table_names(std::span<const std::string> chosen) const;
  /// The types that the tables use, or all, each after those that it uses.
  std::vector<std::string> ordered_types(bool with_unused) const;
};

/// Whether it takes Sibila's own forms of views.
bool keeps_own_views(const Side& side);

/// As a statement spells it, with the side's keyspace.
std::string qualified(const Side& side, std::string_view name);

}  // namespace sibila::tools::copy
