#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

#include "base/result.h"
#include "sibila/session.h"

/// A backup is the schema and the roles, and then every table's rows and deletions as they are stored, with
/// the replicas merged into one copy.
namespace sibila::tools {

struct BackupSource {
  /// It must keep to one node.
  Session& session;
  /// Opens such a session on another member, by its ADDRESS:PORT. Without it, only that one node is read.
  std::function<Result<Session>(const std::string&)> reach;
  bool skips_down_nodes = false;
};

Result<> take_backup(const BackupSource& source, const std::filesystem::path& file, std::ostream& out);
/// Reads all of it, and says what it holds.
Result<> verify_backup(const std::filesystem::path& file, std::ostream& out);
/// Verifies it first. With a `keyspace`, it restores only that one, and no role.
Result<> restore_backup(Session& session, const std::filesystem::path& file, const std::string& keyspace,
                        std::ostream& out);

}  // namespace sibila::tools
