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
  if (status.IsCorruption()) return fail(ErrorCode::kIo, "A stored file is damaged. {}", status.ToString());
  return fail(ErrorCode::kIo, "Storage failed: {}", status.ToString());
}

}  // namespace sibila::storage
