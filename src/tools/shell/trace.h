#pragma once

#include <ostream>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools {

/// Prints the events of a statement that was traced. `id` is its Rows::trace_id().
Result<> print_trace(Session& session, const std::string& id, std::ostream& out);

}  // namespace sibila::tools
