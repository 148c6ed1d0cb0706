#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

#include "base/result.h"
#include "sibila/session.h"

/// A backup is the schema and the roles, and then every table's rows and deletions as they are stored, with
/// the replicas merged into one copy. In a folder it is each node's segments, and they are merged as it is
/// restored.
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

/// `path` is a folder if it is one already, or ends in a slash.
Result<> take_backup(const BackupSource& source, const std::filesystem::path& path, std::ostream& out);
/// Reads all of it, and says what it holds. Of a folder, every backup.
Result<> verify_backup(const std::filesystem::path& path, std::ostream& out);
/// Removes all but the newest `kept` backups of a folder, and then the segments that none needs.
Result<> prune_backups(const std::filesystem::path& path, std::size_t kept, std::ostream& out);

struct RestoreChoices {
  /// Only this one, and then no role is made. Empty for all.
  std::string keyspace;
  /// If not empty, that keyspace gets this name, and no role gets rights over it.
  std::string new_name;
  /// Makes the missing roles even where they may have been dropped on purpose.
  bool makes_all_roles = false;
};

/// It calls `connect` only once the file is verified, so that a bad one leaves no new database behind. Of
/// a folder, it restores the newest backup.
Result<> restore_backup(const std::function<Result<Session>()>& connect, const std::filesystem::path& file,
                        const RestoreChoices& choices, std::ostream& out);

}  // namespace sibila::tools
