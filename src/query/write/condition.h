#pragma once

#include <optional>
#include <vector>

#include "cql/data_statements.h"
#include "query/expression/binder.h"

namespace sibila::query {

/// One part of an IF clause, with its values.
struct Test {
  const schema::Column* column = nullptr;
  Value element;
  std::optional<std::size_t> field;
  cql::Operator op = cql::Operator::kEq;
  std::vector<Value> values;  ///< One, unless the operator is IN.

  /// `row` is null if there is none.
  Result<bool> holds(const schema::Table& table, const model::RowView* row) const;
};

/// One part of an IF clause.
class Condition {
 public:
  static Result<Condition> bind(const cql::Condition& condition, Binder& binder);

  const schema::Column& column() const { return *test_.column; }
  Result<Test> with_values(const Scope& scope) const;

 private:
  Result<Receiver> bind_target(const cql::Target& target, Binder& binder);

  Test test_;
  std::optional<Expression> element_;
  std::vector<Expression> values_;
  bool values_are_one_list_ = false;
};

}  // namespace sibila::query
