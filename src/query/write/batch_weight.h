#pragma once

#include "model/mutation.h"

namespace sibila::query {

/// The bytes that Cassandra 5.0 counts against a batch's limits for one partition of one table. It counts
/// after merging, so a row or a cell that is written twice counts once, and one that the batch hides not at
/// all. docs/limits.md has the rule as a table.
std::size_t weight_in_batch(const model::Mutation& mutation);

}  // namespace sibila::query
