#pragma once

#include "views/tables.h"

namespace sibila::views {

struct Verified {
  std::int64_t rows_checked = 0;
  /// Missing, left over, or with other values than the query gives.
  std::int64_t rows_wrong = 0;
  /// Where the next step starts. Empty after the last.
  Bytes next_position;
};

/// Compares some rows of a view with its query, which it works out afresh from the tables. The first step has
/// an empty position. A row that differs is looked at again after a pause, since a write may be under way.
Async<Verified> verify_step(Tables& tables, PlansPtr plans, schema::Generation view, Bytes position);

}  // namespace sibila::views
