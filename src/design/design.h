#pragma once

#include <memory>

#include "design/model/plan.h"
#include "design/model/table.h"
#include "design/sql/read_model.h"
#include "design/writes/supports.h"

namespace sibila::design {

/// A query of the user's, and how it is answered.
struct Served {
  const Query* query = nullptr;
  const Table* table = nullptr;
  Reading reading;
};

struct Settings {
  Limits limits;
  /// Whether each source table gets a base table, and the copies are materialized views of those.
  bool has_views = false;
};

/// Its parts point to one another, so it stays where it is made.
struct Design {
  Model model;
  Supports supports;
  Limits limits;
  /// The base tables, then the user's, and then those that only the write plan reads. Each holds its own
  /// directory.
  std::vector<Table> tables;
  std::vector<Served> served;
  std::vector<Operation> operations;
  std::vector<Procedure> procedures;  ///< Those of composites, and then those of commands.
  std::vector<Finding> findings;      ///< In the order of the input.
};

/// Fails only on a mistake in the input. What it refuses or does not handle is among the findings.
/// If it fails, `unhandled` gets what was not handled before the mistake, which may be its cause.
Result<std::unique_ptr<const Design>> make_design(const std::vector<InputFile>& files,
                                                  const Settings& settings, std::vector<Finding>& unhandled);

}  // namespace sibila::design
