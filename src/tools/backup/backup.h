#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

#include "base/result.h"
#include "sibila/session.h"

/// A backup is the schema and the roles, and then every table's rows and deletions as they are stored, with
/// the replicas merged into one copy.
namespace sibila::tools {

/// Fails if the server is of a release that does not say how it encodes its data. Later ones refuse by
/// themselves.
Result<> check_server_release(Session& session);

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

struct RestoreChoices {
  /// Only this one, and then no role is made. Empty for all.
  std::string keyspace;
  /// Makes the missing roles even where they may have been dropped on purpose.
  bool makes_all_roles = false;
};

/// It calls `connect` only once the file is verified, so that a bad one leaves no new database behind.
Result<> restore_backup(const std::function<Result<Session>()>& connect, const std::filesystem::path& file,
                        const RestoreChoices& choices, std::ostream& out);

}  // namespace sibila::tools
