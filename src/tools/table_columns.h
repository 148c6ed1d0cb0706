#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools {

/// A column, as system_schema describes it.
struct TableColumn {
  enum class Kind { kPartitionKey, kClustering, kStatic, kRegular };

  std::string name;
  std::string type;
  Kind kind = Kind::kRegular;
  bool is_descending = false;

  bool operator==(const TableColumn&) const = default;
};

/// The primary key in its order, then the statics and the rest, each by name. None if there is no such table.
Result<std::vector<TableColumn>> read_columns(Session& session, const std::string& keyspace,
                                              const std::string& table);

}  // namespace sibila::tools
