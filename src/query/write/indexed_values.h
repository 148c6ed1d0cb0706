#pragma once

#include "base/result.h"
#include "model/mutation.h"

namespace sibila::query {

/// Refuses a row with a vector that its index cannot compare, or with a value too large for a classic index.
/// In Cassandra such a value is a partition key of the index, with that limit.
Result<> check_indexed_values(const schema::Table& table, const model::RowWrite& row);

}  // namespace sibila::query
