#pragma once

#include "design/writes/supports.h"

namespace sibila::design {

/// The plan of each insert, update and delete that touches any of the tables.
std::vector<Operation> plan_operations(const SourceTables& sources, const std::vector<Table>& tables,
                                       Supports& supports);

}  // namespace sibila::design
