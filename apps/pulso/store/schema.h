#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"

namespace pulso::store {

enum class KeyRole : std::uint8_t { kNone, kPartition, kAscending, kDescending };

struct ColumnDefinition {
  std::string name;
  std::string type;
  KeyRole role = KeyRole::kNone;
};

struct TableDefinition {
  std::string name;
  /// The key's come first. At most one is a clustering column.
  std::vector<ColumnDefinition> columns;
  /// Its rows are written with the retention as their TTL.
  bool expires = false;
};

/// Pulso's tables.
const std::vector<TableDefinition>& model();

/// Makes whatever is absent of the tables and their columns. Leaves the session in the keyspace.
sibila::Result<> ensure_tables(sibila::Session& session, const std::string& keyspace);

}  // namespace pulso::store
