#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cql/access_statements.h"
#include "cql/data_statements.h"
#include "cql/schema_statements.h"
#include "cql/view_statements.h"

namespace sibila::cql {

struct Parsed;

/// A well-formed statement that uses something which Sibila lacks, and refuses by name.
struct Unsupported {
  /// As it reads in the middle of a sentence: "triggers", "COMPACT STORAGE".
  std::string feature;
  /// All else that it says, without its markers; null if the feature is the whole statement.
  std::shared_ptr<const Parsed> remainder;
};

/// EXPLAIN SELECT, which is Sibila's own.
struct Explain {
  Select select;
};

using Statement = std::variant<Select, Explain, Insert, Update, Delete, Batch, Use, Truncate, Describe,
                               CreateKeyspace, AlterKeyspace, DropKeyspace, CreateTable, AlterTable,
                               DropTable, CreateType, AlterType, DropType, CreateIndex, DropIndex, CreateView,
                               AlterView, DropView, DropAbsent, AccessStatement, Unsupported>;

struct Parsed {
  Statement statement;
  /// By Term::marker: the name of each `:name`, and nothing for each `?`.
  std::vector<std::optional<std::string>> markers;
};

}  // namespace sibila::cql
