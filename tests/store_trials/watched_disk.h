#pragma once

#include <functional>

#include "disk/memory_file_system.h"

namespace sibila::store::trials {

/// Passes all on to `memory`, and first tells `watcher`, which may switch one of its faults on or off.
class WatchedDisk : public disk::FileSystem {
 public:
  enum class Operation { kRead, kWrite, kSyncOfFile, kSyncOfNames };

  explicit WatchedDisk(std::uint64_t seed = 0, const disk::MemoryFileSystem::Image& image = {})
      : memory(seed, image) {}

  Result<disk::FilePtr> open(const std::string& name, Mode mode) override;
  Result<> rename(const std::string& from, const std::string& to) override { return memory.rename(from, to); }
  Result<> remove(const std::string& name) override { return memory.remove(name); }
  Result<> sync() override;
  Result<Sizes> list() const override { return memory.list(); }
  disk::Space space() const override { return memory.space(); }
  std::size_t open_file_limit() const override { return memory.open_file_limit(); }
  std::string path_of(const std::string& name) const override { return memory.path_of(name); }

  disk::MemoryFileSystem memory;
  /// Called on the thread that uses the disk.
  std::function<void(Operation, const std::string& name)> watcher = [](Operation, const std::string&) {};
};

}  // namespace sibila::store::trials
