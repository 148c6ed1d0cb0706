#pragma once

#include <utility>
#include <vector>

#include "disk/file_system.h"

namespace sibila::store {

/// Files that have been written, and are on their way to the disk side by side. Syncing each in its turn
/// would wait for the disk once for each.
class SyncGroup {
 public:
  explicit SyncGroup(const disk::FileSystem& disk) : most_(std::min(kMostFiles, disk.open_file_limit())) {}

  /// It holds the file open. Once it holds many, it syncs them.
  Result<> add(disk::FilePtr file) {
    file->start_sync();
    files_.push_back(std::move(file));
    return files_.size() >= most_ ? sync() : Result<>();
  }

  /// Of their bytes, but not their names.
  Result<> sync() {
    for (const disk::FilePtr& file : std::exchange(files_, {})) TRY(file->sync());
    return {};
  }

 private:
  static constexpr std::size_t kMostFiles = 32;

  const std::size_t most_;
  std::vector<disk::FilePtr> files_;
};

}  // namespace sibila::store
