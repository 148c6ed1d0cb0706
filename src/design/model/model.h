#pragma once

#include "design/model/lists.h"
#include "design/model/plan.h"

namespace sibila::design {

/// A SELECT that is more than one reading. It has OR or OFFSET, say, or computes its outputs.
struct Composite {
  std::size_t statement = 0;
  Procedure procedure;  ///< Each source of a gathering names its query, and still lacks its reading.
};

/// An INSERT, an UPDATE or a DELETE of one row, bound to the model. The columns in its terms are of that row.
struct Command {
  enum class OnConflict { kFail, kDoNothing, kUpdate };

  std::string name;
  Place place;
  std::string sql;
  std::size_t statement = 0;
  std::vector<Step> asks;  ///< Its subqueries, which lack their readings as a Composite does.
  Operation::Kind kind = Operation::Kind::kInsert;
  const SourceTable* table = nullptr;
  /// Where WHERE gives no key: how to find the keys. The rest is then of each such row, whose key is in the
  /// parameters that these outputs name.
  std::optional<Gathering> rows;

  /// Of an insert: a value for each of the table's columns.
  std::vector<NamedTerm> inserted;
  OnConflict on_conflict = OnConflict::kFail;
  /// The unique columns that WHERE gives, or that ON CONFLICT names. It is empty for a conflict on any.
  Names by;
  Terms by_values;  ///< Of an update or a delete.

  // Of an update, a delete or ON CONFLICT DO UPDATE, in the row as it was.
  Term guard = all_of({});  ///< All of WHERE but the primary key.
  std::vector<NamedTerm> assignments;

  /// In the row as it is left, or as it was if it is deleted.
  std::vector<NamedTerm> returning;

  Names assigned_columns() const { return mapped(assignments, &NamedTerm::name); }
};

/// A partition of a table, under whose name a dump gives some of the table's rows.
struct SourcePartition {
  std::string name;
  const SourceTable* table = nullptr;
  Names columns;  ///< In its own order, if it was made apart from the table.
};

/// All that the input says.
struct Model {
  /// Whether the copies are materialized views, which the database keeps. It is set before the input is read.
  bool has_views = false;
  SourceTables tables;
  Names other_relations;  ///< Views, sequences, and partitions of tables.
  Names unread_tables;    ///< Those whose CREATE TABLE could not be parsed.
  std::vector<SourcePartition> partitions;
  std::deque<Query> queries;
  std::vector<Composite> composites;
  std::vector<Command> commands;
  bool has_selects = false;  ///< Even if none became a query.
  std::vector<Finding> findings;
  /// Statements with no bearing on rows: settings, owners, grants, sequences and plain indexes.
  std::vector<Place> passed_over;
};

}  // namespace sibila::design
