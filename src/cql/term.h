#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

/// The syntax tree. Names in it are as the schema keeps them: lower case unless they were quoted.
namespace sibila::cql {

/// The name of a table, type, index or function.
struct QualifiedName {
  std::string keyspace;  ///< Empty if none was written.
  std::string name;
};

struct TypeName {
  enum class Kind { kNative, kUser, kList, kSet, kMap, kTuple, kVector, kJavaClass };

  Kind kind = Kind::kNative;
  QualifiedName name;  ///< Of a native type, a user type or a class.
  std::vector<TypeName> parts;
  std::size_t dimension = 0;
  bool frozen = false;  ///< Written inside frozen<>.
};

/// A value, or an expression of a SELECT clause: the two share most of their grammar.
struct Term {
  enum class Kind {
    // Constants. `text` has a string's content, a blob's digits without 0x, or else the literal as
    // written, with its sign ("NaN", "Infinity" and "-Infinity" are floats).
    kString,
    kInteger,
    kFloat,
    kBoolean,
    kUuid,
    kHex,
    kDuration,
    kNull,
    kMarker,    ///< ? or :name.
    kList,      ///< [a, b]: a list or a vector.
    kSet,       ///< {a, b}; also {}, which may be a map.
    kMap,       ///< {k: v}; `parts` has keys and values in turn.
    kTuple,     ///< (a, b); also (a), which may be mere grouping.
    kUserType,  ///< {f: v}; `fields` names the `parts`. In a SELECT clause it may be a map keyed by columns.
    kHint,      ///< (type) part.
    kCast,      ///< CAST(part AS type).
    /// function(parts). Operators are calls of system._add, _substract, _multiply, _divide, _modulo and
    /// _negate, as Cassandra spells them; COUNT(*) and COUNT(1) are system.count_rows().
    kCall,

    // Only in SELECT and GROUP BY clauses.
    kColumn,        ///< Named by `text`.
    kField,         ///< part.text
    kElement,       ///< parts[0][parts[1]]
    kSlice,         ///< parts[0][parts[1]..parts[2]]; an open end is kOpenEnd.
    kOpenEnd,       ///< See kSlice.
    kWriteTime,     ///< WRITETIME(part), where the part is a column, or an element, slice or field of one.
    kMaxWriteTime,  ///< Likewise.
    kTtl,           ///< Likewise.
  };

  Kind kind = Kind::kNull;
  std::string text;
  std::vector<Term> parts;
  std::vector<std::string> fields;
  std::size_t marker = 0;      ///< Markers are numbered from 0 in the order of the statement's text.
  std::string keyspace;        ///< Of a kCall, whose function `text` names; empty if none was written.
  std::vector<TypeName> type;  ///< One, for kHint and kCast.
  int height = 0;              ///< The levels of parts below it.

  bool is_constant() const { return kind <= Kind::kDuration; }
};

}  // namespace sibila::cql
