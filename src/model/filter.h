#pragma once

#include <span>
#include <vector>

#include "base/bytes.h"
#include "model/row_view.h"
#include "schema/table.h"

namespace sibila::model {

/// A test on one column. A null column fails every test.
struct Predicate {
  /// The comparisons come first, and then the tests of membership.
  enum class Kind { kEq, kLt, kLte, kGt, kGte, kIn, kContains, kContainsKey, kEntry };

  const schema::Column* column = nullptr;  ///< Of the read's table.
  Kind kind = Kind::kEq;
  /// One value; any number for kIn; a key and its value for kEntry.
  std::vector<Bytes> values;
  /// For kEq, kContains and kContainsKey: what is done to the column's text first. The value has had it done.
  types::TextAnalysis analysis;
};

/// Whether a value of the predicate's column passes it.
bool holds(const Predicate& predicate, BytesView value);

/// Whether the index can find the rows that pass the predicate.
bool serves(const schema::Index& index, const Predicate& predicate);

/// Whether the row passes every predicate.
bool matches(const schema::Table& table, std::span<const Predicate> filter, const RowView& row);

}  // namespace sibila::model
