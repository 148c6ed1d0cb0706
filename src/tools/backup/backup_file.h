#pragma once

#include <map>

#include "replica/patch.h"
#include "schema/schema.h"
#include "tools/backup/archive.h"

namespace sibila::tools {

/// A backup's records, decoded.
class BackupFile {
 public:
  struct Piece {
    schema::TablePtr table;
    replica::Patch patch;
  };

  static Result<BackupFile> open(const std::filesystem::path& path);
  /// Nothing at the end.
  Result<std::optional<Piece>> next();

  Bytes saved_schema;
  schema::Schema schema;

 private:
  explicit BackupFile(ArchiveReader archive) : archive_(std::move(archive)) {}

  ArchiveReader archive_;
  std::map<schema::Generation, schema::TablePtr> tables_;
};

}  // namespace sibila::tools
