#pragma once

#include "cql/data_statements.h"
#include "cql/schema_statements.h"

/// Materialized views: Cassandra's form, and Sibila's own, which add joins, totals, computed columns and any
/// condition. A column with its table's name, `t.c`, is read as the field `c` of a column `t`.
namespace sibila::cql {

struct ViewCondition {
  /// From the tightest to the loosest.
  enum class Kind { kComparison, kIsNull, kNot, kAnd, kOr };

  Kind kind = Kind::kComparison;
  /// What the first two kinds test: a selector, or a tuple of them.
  Term subject;
  Comparison comparison;
  std::vector<ViewCondition> parts;
};

struct ViewSource {
  QualifiedName table;
  std::optional<std::string> alias;
  bool is_left_join = false;
  /// The two sides of each equality of ON. The first table has none.
  std::vector<std::pair<Term, Term>> on;

  const std::string& name() const { return alias ? *alias : table.name; }
};

struct ViewQuery {
  std::vector<Selector> selectors;  ///< Empty for *.
  std::vector<ViewSource> sources;
  std::optional<ViewCondition> where;
  std::vector<Term> group_by;
};

struct CreateView {
  /// The view's name, key, order and options. It declares no columns.
  CreateTable shape;
  ViewQuery query;
};

struct AlterView {
  QualifiedName view;
  bool if_exists = false;
  Properties properties;
};

struct DropView {
  QualifiedName view;
  bool if_exists = false;
};

}  // namespace sibila::cql
