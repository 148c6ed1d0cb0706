#pragma once

#include "base/result.h"
#include "design/model/table.h"

namespace sibila::design {

/// The query that defines a view, from SELECT to GROUP BY, in indented lines. An error says what a view
/// cannot hold.
Result<std::string> view_select(const Table& view);

}  // namespace sibila::design
