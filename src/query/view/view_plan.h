#pragma once

#include "query/view/view_filter.h"

namespace sibila::query {

/// A view's query, bound to its tables.
///
/// Its expressions read one wide row, which has a regular column for each column that the query names:
///
///     SELECT p.id, lower(c.name) AS shelf FROM products p JOIN categories c ON c.id = p.category
///
///     inputs     0: p.id    1: c.name    2: c.id    3: p.category
///     sources    products; categories, whose key is input 3
///     outputs    id = input 0; shelf = lower(input 1)
struct ViewPlan {
  struct Source {
    schema::TablePtr table;
    bool is_left_joined = false;
    /// Of a joined table: its primary key, from the tables before it.
    std::vector<Expression> key;
  };
  struct Input {
    std::size_t source = 0;
    const schema::Column* column = nullptr;
  };
  enum class Total { kNone, kCount, kSum, kAverage, kMin, kMax };
  struct Output {
    std::string name;
    types::TypePtr type;
    /// Of a total: what each row adds to it.
    Expression value;
    Total total = Total::kNone;
  };

  /// `keyspace` must be one of `schema`.
  static Result<ViewPlan> make(const cql::ViewQuery& query, const schema::Schema& schema,
                               const schema::Keyspace& keyspace);

  /// For the plan of the same query once a user type has been altered.
  bool gives_the_same_as(const ViewPlan& after) const;
  /// Null unless the expression is a column as it is.
  const Input* input_of(const Expression& expression) const;
  /// Null if there is none.
  const Output* find_output(std::string_view name) const;
  /// What the expressions are evaluated against.
  Scope scope_of(const model::RowView& wide_row) const;

  std::vector<Source> sources;
  schema::TablePtr wide_table;
  /// By the ids of its columns.
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::optional<ViewFilter> filter;
  /// Whether it has GROUP BY.
  bool has_totals = false;
};

}  // namespace sibila::query
