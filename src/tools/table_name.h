#pragma once

#include <string>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools {

struct TableName {
  std::string keyspace;
  std::string table;

  std::string to_cql() const;
  bool operator==(const TableName&) const = default;
};

/// Without the double quotes around it, if it has them.
std::string without_quotes(std::string_view name);

/// `name` is TABLE or KEYSPACE.TABLE. A shell eats quotes, so it is taken as it is typed first, and then as
/// CQL would take it.
Result<TableName> find_table(Session& session, std::string_view name);

}  // namespace sibila::tools
