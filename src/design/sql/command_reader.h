#pragma once

#include "design/sql/query_reader.h"
#include "design/sql/tree_edits.h"

namespace sibila::design {

/// Binds an INSERT, an UPDATE or a DELETE. It becomes a Command that says all that the SQL does, or a finding
/// that says why not. No clause may be passed over.
class CommandReader : public StatementReader {
 public:
  CommandReader(Model& model, const SqlStatement& statement)
      : StatementReader(model, statement, "the write has no plan"), subqueries_(*this, as_outer_row(), 0) {}

  /// Whether it is bound. `names` has those of the statements so far, and gets this one's.
  Result<bool> read(const std::vector<Directive>& directives, Names& names);
  /// Once it is bound. Its subqueries get names that `names` lacks.
  void add_to_model(Names& names);

 private:
  Result<> read_write(Node write);
  Result<> read_insert(Node insert);
  Result<std::vector<Node>> read_row_of_values(Node insert);
  Result<> read_on_conflict(Node clause);
  Result<> read_where(Node write);
  Result<> read_key_and_guard(Node write);
  Result<> read_several_rows(Node write);
  Result<> read_assignments(Node targets);
  Result<> read_returning(Node items);

  Result<const SourceColumn*> read_target(Node target);
  /// What is stored if `value` is given for the column. An empty node stands for its default.
  Result<Term> read_stored(Node value, const SourceColumn& column);
  Result<Term> read_column(Node reference);
  ExpressionReader expressions();
  OuterRow as_outer_row();

  // command_checks.cpp: what the schema does at this write, and no plan can.
  Result<> check_assignments(Node targets);
  Result<> check_rules(Node write, const SourceTable& written, Operation::Kind kind, const Names& columns);
  Result<> check_delete(Node write);

  const SourceTable& table() const { return *command_.table; }

  Command command_;
  Subqueries subqueries_;
  /// Of a write of several rows: the SELECT that finds them, and its reader. It stands beside no row.
  Tree rows_select_;
  OuterRow no_row_{[](Node) { return false; }};
  std::unique_ptr<QueryReader> rows_;
  std::string alias_;
  bool has_row_ = false;  ///< Whether the clause at hand may name the row's columns.
  bool has_excluded_ = false;
  bool has_other_tables_ = false;  ///< By FROM or USING.
};

}  // namespace sibila::design
