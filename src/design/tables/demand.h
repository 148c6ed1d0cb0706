#pragma once

#include "design/model/table.h"

// What a query demands of a table's key, and whether a table meets it.
namespace sibila::design {

/// A clustering column that a query needs. A range alone needs no direction.
struct Ordering {
  Term term;
  std::optional<bool> is_descending;
};

/// What it compares by equality.
Terms known_terms(const Query& query);

/// What must follow those in the key: the range, and then the order as far as rows can tie.
std::vector<Ordering> needed_order(const Query& query);

/// Whether no two rows of the root have the same values of these terms.
bool identifies_row(const RowSet& rows, const Terms& terms);

/// Whether `term` can be worked out from the `known` ones.
bool follows_from(const Term& term, const Terms& known);

/// Whether the table's rows are those that the query draws from.
bool has_same_rows(const Query& a, const Query& b);

enum class Direction { kForward, kBackward };

/// The way to read `table` for `query`, or nothing if its key does not serve it.
std::optional<Direction> direction_for(const Query& query, const Table& table);

/// Whether the query must be told which buckets there are.
bool needs_directory(const Query& query, const Table& table);

}  // namespace sibila::design
