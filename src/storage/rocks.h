#pragma once

#include <filesystem>
#include <memory>

#include "storage/storage.h"

namespace rocksdb {
class Env;
}

namespace sibila::storage {

struct FolderOptions {
  /// Caches and write buffers grow to this.
  std::size_t memory = std::size_t{512} << 20;
  /// Whether a damaged log is read up to the damage, and the writes after that are given up.
  bool salvages = false;
  /// In place of the system's files.
  rocksdb::Env* environment = nullptr;
};

/// Opens the data folder at `path`, as Folder::claim() allows.
Result<std::unique_ptr<Storage>> open_folder(const std::filesystem::path& path, Merge merge,
                                             const FolderOptions& options = {});

}  // namespace sibila::storage
