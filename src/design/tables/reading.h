#pragma once

#include "design/model/plan.h"
#include "design/model/table.h"

namespace sibila::design {

/// How to answer `query` from a table that serves it.
Reading plan_reading(const Query& query, const Table& table);

}  // namespace sibila::design
