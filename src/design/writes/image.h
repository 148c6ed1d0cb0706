#pragma once

#include <map>

#include "design/writes/row_statement.h"
#include "design/writes/scope.h"

namespace sibila::design {

/// The change that an operation makes to its one row.
struct Change {
  const Operation& operation;
  /// As it is stored; for an insert, as it will be.
  const Row& subject;
  /// In a procedure whose rows have versions: the new one. Each copy is written with it as its time.
  std::optional<Term> version;

  bool is(Operation::Kind kind) const { return operation.kind == kind; }
  Term before(const std::string& column) const;
  Term after(const std::string& column) const;
  Terms before(const Names& columns) const;
  Terms after(const Names& columns) const;
  /// For terms of the changed row alone. It refers to this change.
  ValueOf in_state(bool is_after) const;
};

/// Whether each of `a` equals its fellow in `b`.
Term are_same(const Terms& a, const Terms& b);

/// Where the rows that a change reaches are at hand.
struct Anchor {
  Scope* scope = nullptr;
  /// By path: the root, and those on the way from it to the changed row.
  std::map<std::string, const Row*> rows;
};

/// One row of a table, before or after a change. All reads see the state before it, so the state after is
/// worked out from that.
class Image {
 public:
  Image(const RowSet& rows, const Change& change, const Anchor& anchor, bool is_after)
      : rows_(rows), change_(change), anchor_(anchor), is_after_(is_after) {}

  /// A term of the table, in the rows that the operation has.
  Term operator()(const Term& term) const;
  /// Whether the table has the row.
  Term exists() const;

 private:
  Term column(const std::string& path, const std::string& name) const;
  Term joined_column(const Join& join, const std::string& name) const;

  const RowSet& rows_;
  const Change& change_;
  const Anchor& anchor_;
  bool is_after_;
};

}  // namespace sibila::design
