#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include "base/random.h"

namespace sibila {

/// The files of one flat folder, passed on to the real ones, with a record of what a power cut would spare:
/// of each file what was synced and some start of the rest, and of the changes to names those before the
/// folder's last sync and some first few of the others.
class FaultyDisk {
 public:
  /// What the folder holds now counts as synced.
  FaultyDisk(std::filesystem::path folder, std::uint64_t seed);

  rocksdb::Env* environment() const { return environment_.get(); }

  /// The power goes after that many more writes, syncs and changes of names. The program notices nothing.
  void cut_power_after(std::uint64_t operations);
  bool has_lost_power() const;
  /// Once the files are closed: leaves in the folder what the cut spared.
  void restore_power() const;

  std::uint64_t bytes_held() const;
  std::uint64_t room() const;

  std::atomic<std::uint64_t> capacity = UINT64_MAX;
  std::atomic<int> table_files_cut_short = 0;
  std::atomic<bool> fails_syncs = false;
  /// A fault to plant.
  std::atomic<bool> ignores_syncs = false;

 private:
  class Files;
  class File;
  class Folder;
  struct Content {
    Bytes bytes;
    std::size_t synced = 0;
  };
  using Names = std::map<std::string, std::shared_ptr<Content>>;

  /// Runs `change` as one operation.
  template <typename Change>
  void operate(Change change);

  const std::filesystem::path folder_;
  mutable std::mutex mutex_;
  Random random_;
  /// As they were synced, and after each change since.
  std::vector<Names> names_{1};
  std::uint64_t operations_left_ = UINT64_MAX;
  std::optional<std::map<std::string, Bytes>> spared_;
  std::unique_ptr<rocksdb::Env> environment_;
};

}  // namespace sibila
