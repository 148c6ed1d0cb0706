#pragma once

#include "design/writes/scope.h"

namespace sibila::design {

/// The plan of each insert, update and delete that touches any of the tables.
std::vector<Operation> plan_operations(const SourceTables& sources, const std::vector<Table>& tables,
                                       Supports& supports);

/// The steps that follow ON DELETE CASCADE and SET NULL from `subject`, a row that is about to be deleted.
/// `names` are those of the rows that the plan has, and gets the new ones.
std::vector<Step> plan_cascades(const SourceTables& sources, const std::vector<Table>& tables,
                                Supports& supports, const Row& subject, Names& names);

}  // namespace sibila::design
