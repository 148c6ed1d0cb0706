#pragma once

#include "design/model/model.h"
#include "design/writes/supports.h"

namespace sibila::design {

struct PlannedCommands {
  std::vector<Procedure> procedures;
  /// For each command that has no procedure, and for what a procedure cannot promise.
  std::vector<Finding> findings;
};

/// Like the readings of `supports`, it is void if that has grown.
PlannedCommands plan_commands(const Model& model, const std::vector<Table>& tables, Supports& supports);

}  // namespace sibila::design
