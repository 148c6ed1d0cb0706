#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "cql/data_statements.h"
#include "model/mutation.h"

namespace sibila::query {

/// Refuses a batch that a stock Cassandra would refuse for its size, and gives its warnings. Sibila could
/// take more, but an application that is tested here must not then fail there.
Result<std::vector<std::string>> check_batch_size(std::span<const model::Mutation> mutations,
                                                  cql::Batch::Kind kind);

}  // namespace sibila::query
