#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "cql/data_statements.h"
#include "model/mutation.h"
#include "query/write/batch_limits.h"

namespace sibila::query {

/// Refuses a batch that Cassandra would refuse for its size, and gives its warnings.
Result<std::vector<std::string>> check_batch_size(model::Mutations mutations, cql::Batch::Kind kind,
                                                  const BatchLimits& limits);

}  // namespace sibila::query
