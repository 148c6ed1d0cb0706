#pragma once

#include "tools/files/table.h"

namespace sibila::tools::arrow {

/// Roughly how many rows the table has, so that a join keeps the smaller side in memory. It reads the first
/// few thousand, and sees how much of the ring they cover.
Result<std::int64_t> estimate_rows(Session& session, const files::Table& table);

}  // namespace sibila::tools::arrow
