#pragma once

#include "base/result.h"
#include "model/mutation.h"

namespace sibila::query {

/// Refuses a row with a value too large for a classic index on its column. In Cassandra such a value is a
/// partition key of the index, with that limit.
Result<> check_indexed_sizes(const schema::Table& table, const model::RowWrite& row);

}  // namespace sibila::query
