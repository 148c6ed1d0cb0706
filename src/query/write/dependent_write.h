#pragma once

#include "query/write/execute.h"

namespace sibila::query {

/// Starts writes that have conditions, or that change a column according to what it holds. A conditional
/// write has no `timestamp`: the backend gives it one. `done` is taken unless this fails.
Result<> start_dependent_write(const WriteSet& set, std::optional<Timestamp> timestamp,
                               const Request& request, Completion<protocol::Reply>& done);

}  // namespace sibila::query
