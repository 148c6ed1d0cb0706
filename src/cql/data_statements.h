#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cql/term.h"

namespace sibila::cql {

enum class Operator { kEq, kLt, kLte, kGt, kGte, kNotEq, kIn, kContains, kContainsKey, kLike, kIsNotNull };

/// A column, or one part of it: `c`, `c[element]` or `c.field`.
struct Target {
  std::string column;
  std::optional<Term> element;
  std::optional<std::string> field;
};

/// The right side of a relation or a condition.
struct Comparison {
  Operator op = Operator::kEq;
  /// One term; none for IS NOT NULL; for `IN (a, b)`, the terms in the brackets.
  std::vector<Term> terms;
  bool in_marker = false;  ///< `IN ?`: the one term is a marker for the whole list.
};

/// One part of a WHERE clause.
struct Relation {
  enum class Kind { kColumn, kMapEntry, kTuple, kToken };

  Kind kind = Kind::kColumn;
  std::vector<std::string> columns;  ///< One, unless kTuple or kToken.
  std::optional<Term> key;           ///< Of kMapEntry.
  Comparison comparison;             ///< For kTuple each term is a tuple literal or a marker.
};

struct Selector {
  Term term;
  std::optional<std::string> alias;
};

struct Ordering {
  std::string column;
  bool descending = false;
  std::optional<Term> nearest_to;  ///< ANN OF.
};

struct Select {
  QualifiedName table;
  bool json = false;
  bool distinct = false;
  std::vector<Selector> selectors;  ///< Empty for *.
  std::vector<Relation> where;
  std::vector<Term> group_by;
  std::vector<Ordering> order_by;
  std::optional<Term> per_partition_limit;
  std::optional<Term> limit;
  bool allow_filtering = false;
};

struct Using {
  std::optional<Term> timestamp;
  std::optional<Term> ttl;
};

/// One part of an IF clause.
struct Condition {
  Target target;
  Comparison comparison;
};

/// What INSERT, UPDATE and DELETE share.
struct Write {
  QualifiedName table;
  Using options;
  std::vector<Relation> where;
  std::vector<Condition> conditions;
  bool if_exists = false;
  bool if_not_exists = false;
};

struct Insert : Write {
  std::vector<std::string> columns;
  std::vector<Term> values;
  std::optional<Term> json;  ///< A string or a marker, in place of columns and values.
  bool default_unset = false;
};

struct Assignment {
  enum class Kind {
    kSet,       ///< target = value
    kAdd,       ///< c = c + value, c += value, and `c = c -1` with its negative value
    kSubtract,  ///< c = c - value, c -= value
    kPrepend,   ///< c = value + c
  };

  Target target;
  Kind kind = Kind::kSet;
  Term value;
};

struct Update : Write {
  std::vector<Assignment> assignments;
};

struct Delete : Write {
  std::vector<Target> targets;  ///< Empty to delete rows.
};

using Modification = std::variant<Insert, Update, Delete>;

struct Batch {
  /// The values are the native protocol's.
  enum class Kind { kLogged, kUnlogged, kCounter };

  Kind kind = Kind::kLogged;
  Using options;
  std::vector<Modification> statements;
};

}  // namespace sibila::cql
