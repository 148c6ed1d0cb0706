#pragma once

#include "design/model/source.h"

namespace sibila::design {

/// Something that the user should know, about a place in the input.
struct Finding {
  enum class Kind {
    kNote,
    kQuestion,   ///< A volume that the design needs.
    kUnhandled,  ///< SQL that the designer does not take into account.
    kRefusal,    ///< A query that no key can serve.
  };

  Kind kind = Kind::kNote;
  Place place;
  std::string subject;  ///< The query or the table, if it is about one.
  std::string message;
  Names choices;

  /// Its subject, or else its place.
  std::string title() const { return subject.empty() ? place.describe() : subject; }

  std::string_view kind_name() const {
    return kind == Kind::kNote       ? "note"
           : kind == Kind::kQuestion ? "question"
           : kind == Kind::kRefusal  ? "refusal"
                                     : "unhandled";
  }
};

struct NamedTerm {
  std::string name;
  Term term;
};

struct Equality {
  Term attribute;
  Term value;
  bool is_list = false;  ///< IN, or ANY.
};

struct Bound {
  std::string comparison;
  Terms values;  ///< One for each attribute of the range.
};

struct Sort {
  Term term;
  bool is_descending = false;
};

/// A SELECT, bound to the model.
struct Query {
  std::string name;
  Place place;
  std::string sql;
  /// The number of its statement in the input. A statement's queries all get a table, or none does.
  std::size_t statement = 0;
  /// Whether the write plan asks it, and not the user.
  bool is_support = false;
  /// Of a support: whether its table takes conditional writes. See docs/design.md for the words.
  enum class Duty { kNone, kHome, kClaims } duty = Duty::kNone;
  /// Whether it gives rows to a procedure, and no answer of its own.
  bool is_part = false;
  bool is_subquery = false;
  /// Whether a materialized view serves it, unless its root's base table can.
  bool wants_view = false;

  RowSet rows;
  std::vector<Equality> equalities;
  /// Where the equalities are the primary key: any others. They test that one row, and are no part of a key.
  std::vector<Equality> filters;
  Terms range;  ///< Several, where a row of values is compared.
  std::vector<Bound> bounds;
  /// As a key would hold it: what may be null stands behind its guard.
  std::vector<Sort> order;
  std::optional<Term> limit;
  std::vector<NamedTerm> outputs;
  /// The names that the query proposes for columns.
  std::vector<NamedTerm> aliases;

  bool is_grouped = false;
  /// Totals with no GROUP BY, which give one row even of no rows.
  bool is_one_total = false;
  Terms groups;  ///< As a key would hold them.

  /// From the comments above it.
  std::optional<Period> bucket;
  std::optional<Term> bucket_column;
  Terms location;
};

/// The row count of a group.
inline Term row_count() {
  return derive(Op::kTotal, "bigint", {constant("1", "bigint")});
}

}  // namespace sibila::design
