#pragma once

#include <rocksdb/db.h>

#include "storage/storage.h"

namespace sibila::storage {

/// An open RocksDB.
struct RocksHandles {
  std::unique_ptr<rocksdb::DB> database;
  std::vector<rocksdb::ColumnFamilyHandle*> families;

  rocksdb::ColumnFamilyHandle* of(Family family) const { return families[static_cast<std::size_t>(family)]; }
};

inline Result<> checked(const rocksdb::Status& status) {
  if (status.ok()) return {};
  if (status.IsIncomplete() && !status.IsManualCompactionPaused()) return cold();
  if (status.IsCompactionTooLarge()) return fail(ErrorCode::kIo, "A compaction awaits room on the disk");
  if (status.IsCorruption()) {
    std::string cause = status.ToString();
    // For a table file that is missing, RocksDB gives the second name that it tried.
    if (const std::size_t ending = cause.find(".ldb:"); ending != std::string::npos)
      cause.replace(ending, 4, ".sst");
    return fail(ErrorCode::kIo, "A stored file is damaged. {}", cause);
  }
  return fail(ErrorCode::kIo, "Storage failed: {}", status.ToString());
}

}  // namespace sibila::storage
