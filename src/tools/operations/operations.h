#pragma once

#include <ostream>
#include <span>

#include "base/result.h"
#include "sibila/session.h"

/// What operators do to a cluster, through its system tables. The session must keep to one node.
namespace sibila::tools {

Result<> show_status(Session& session, std::ostream& out);
/// `table` is KEYSPACE.TABLE, and `key` has the text of each partition key column's value.
Result<> show_replicas(Session& session, const std::string& table, std::span<const std::string> key,
                       std::ostream& out);

/// Each starts the operation, reports its progress, and returns when it has ended. Interrupting it stops only
/// the reports.
Result<> repair(Session& session, bool is_full, std::ostream& out);
Result<> finish_upgrade(Session& session, std::ostream& out);
Result<> decommission(Session& session, bool is_forced, std::ostream& out);
Result<> remove_node(Session& session, const std::string& node, bool is_forced, std::ostream& out);

}  // namespace sibila::tools
