#pragma once

#include "design/sql/subqueries.h"

namespace sibila::design {

/// What an expression is made of, which depends on where it stands.
struct Operands {
  /// Reads a column, or stops the reading. It is also given each expression whose form is not known here.
  std::function<Result<Term>(Node)> read;
  /// Whether a column of a term that `read` gave may be compared.
  std::function<Result<>(Node where, const Term& column, bool needs_order)> check;
  /// What such a column is stored from. It is null for a total.
  std::function<const SourceColumn*(const Term& column)> source_of;
  /// Whether the application works the expression out as it runs the statement, with parameters, arithmetic
  /// and the like. Otherwise it is applied when a row is written, and only compares operands and literals.
  bool are_computed = true;
  Subqueries* subqueries = nullptr;  ///< Where there may be any.
};

/// For expressions in the columns of one row of `table`.
Operands operands_of_row(StatementReader& reader, const SourceTable& table,
                         std::function<Result<Term>(Node)> read);

/// Turns an expression of SQL into a term that means the same, nulls included, or stops the reading.
class ExpressionReader {
 public:
  ExpressionReader(StatementReader& reader, Operands operands)
      : reader_(reader), operands_(std::move(operands)) {}

  /// A term that holds where SQL's condition is true or, if `is_negated`, where it is false. Where it is
  /// unknown, neither holds.
  Result<Term> read_condition(Node condition, bool is_negated = false);

  /// `type` is for literals and parameters that nothing else gives one, and may be empty.
  /// `name` is for what the application must work out.
  Result<Term> read_value(Node value, const std::string& type, const std::string& name);

 private:
  // expression_conditions.cpp
  Result<Term> read_test(Node test, bool is_negated);
  Result<Term> read_operator(Node condition, bool is_negated);
  Result<Term> read_membership(Node value, Node list, bool is_negated);
  Result<Term> read_match(Node match, bool is_negated);
  Result<Term> read_distinctness(Node left, Node right, bool is_distinct);
  Result<Term> read_comparison(Node left, const std::string& comparison, Node right);
  Result<Term> read_operand(Node operand, const std::string& type);
  Result<> check_columns(Node where, const Terms& terms, bool needs_order);

  // expression_values.cpp
  Result<Term> read_form(Node value, const std::string& type, const std::string& name);
  /// Values that must be of one type, or all numbers. Those that are given take the type of the others.
  Result<Terms> read_alike(const std::vector<Node>& values, std::string type, const std::string& name);
  std::string with_stated_types(const std::vector<Node>& values, std::string type) const;
  Result<Term> read_arithmetic(Node value, const std::string& type, const std::string& name);
  Result<Term> read_choice(Node value, const std::string& type, const std::string& name);
  Result<Term> read_case(Node value, const std::string& type, const std::string& name);
  Result<Term> read_given(Node value, const std::string& type, const std::string& name);
  Result<Term> bounded(Node where, Term term);

  StatementReader& reader_;
  Operands operands_;
  std::size_t conditions_as_values_ = 0;
};

/// Whether a value of one type can be stored as the other, as far as it fits.
bool is_assignable(const std::string& from, const std::string& to);

}  // namespace sibila::design
