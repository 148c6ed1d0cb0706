#pragma once

#include <set>

#include "tools/backup/backup_folder.h"
#include "tools/backup/replica_merge.h"

namespace sibila::tools {

/// One backup: a file, or a catalogue in a folder.
class BackupReader {
 public:
  /// next() gives only the tables of `keyspace`, unless that is empty.
  static Result<std::unique_ptr<BackupReader>> open(const std::filesystem::path& path,
                                                    const std::string& keyspace = "");
  virtual ~BackupReader() = default;

  /// Nothing at the end.
  virtual Result<std::optional<BackupPiece>> next() = 0;
  /// In place of next(): reads all of it, and says how much there is. It passes over the segments in
  /// `checked`, and adds the others.
  virtual Result<std::string> check(std::set<std::string>& checked) = 0;

  Bytes saved_schema;
  schema::Schema schema;
};

/// The path itself, unless it is a folder. Then its backups, oldest first, and at least one.
Result<std::vector<std::filesystem::path>> backups_at(const std::filesystem::path& path);

}  // namespace sibila::tools
