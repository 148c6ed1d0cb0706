#pragma once

#include "cql/view_statements.h"
#include "query/expression/binder.h"

namespace sibila::query {

/// A view's WHERE clause. As in SQL, a comparison with null is neither true nor false, and so is its NOT.
class ViewFilter {
 public:
  static Result<ViewFilter> bind(const cql::ViewCondition& condition, Binder& binder);

  bool passes(const Scope& scope) const { return test(scope).value_or(false); }
  /// Adds all that it evaluates.
  void list_subjects(std::vector<const Expression*>& subjects) const;
  /// As computes_alike().
  bool tests_alike(const ViewFilter& after) const;

 private:
  using Kind = cql::ViewCondition::Kind;
  using Truth = std::optional<bool>;

  Result<> bind_test(const cql::ViewCondition& condition, Binder& binder);
  Truth test(const Scope& scope) const;
  Truth compare(const Scope& scope) const;

  Kind kind_ = Kind::kComparison;
  std::vector<ViewFilter> parts_;
  cql::Operator operator_ = cql::Operator::kEq;
  /// Several for a tuple.
  std::vector<Expression> subjects_;
  /// Each has a value for each subject. Only IN may have several.
  std::vector<std::vector<Bytes>> operands_;
};

/// A selector that gives the same value whenever a row has the same values.
Result<Expression> bind_view_selector(const cql::Term& term, Binder& binder);
/// For one text, bound before and after a user type was altered: whether it still gives the same values.
bool computes_alike(const Expression& before, const Expression& after);
/// A function that fails, as a division by zero does, gives null: the write has already been made.
Value evaluate_for_view(const Expression& expression, const Scope& scope);

}  // namespace sibila::query
