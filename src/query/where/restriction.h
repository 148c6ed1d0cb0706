#pragma once

#include <optional>
#include <vector>

#include "cql/data_statements.h"
#include "query/expression/binder.h"

namespace sibila::query {

/// One right-hand side.
struct Operand {
  cql::Operator op = cql::Operator::kEq;
  Expression value;
  std::size_t tuple_size = 0;     ///< For a relation on a tuple of columns; else 0.
  bool is_list = false;           ///< `IN ?`.
  std::optional<Expression> key;  ///< Of `m[key] = value`.

  bool is_lower_bound() const { return op == cql::Operator::kGt || op == cql::Operator::kGte; }
  bool is_inclusive() const { return op != cql::Operator::kGt && op != cql::Operator::kLt; }
};

/// All that a WHERE clause says of one column, of one run of clustering columns, or of the token.
struct Restriction {
  enum class Kind { kEq, kIn, kSlice, kContains };

  Kind kind = Kind::kEq;
  std::vector<const schema::Column*> columns;
  bool on_tuple = false;
  /// One for kEq; the choices of kIn; a bound or two for kSlice; all that must be contained.
  std::vector<Operand> operands;

  const schema::Column& first() const { return *columns.front(); }
  bool pins_values() const { return kind == Kind::kEq || kind == Kind::kIn; }
};

Result<Restriction> bind_relation(const cql::Relation& relation, Binder& binder);

/// Keeps `set` in the order of its columns, and joins what falls on the same ones, where CQL allows that.
Result<> add_restriction(std::vector<Restriction>& set, Restriction added);
Result<> merge_token_restriction(Restriction& into, Restriction added);

}  // namespace sibila::query
