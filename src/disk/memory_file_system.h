#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <random>
#include <vector>

#include "disk/file_system.h"

namespace sibila::disk {

/// Files in memory: for a database that need not outlive its process, and for tests of what a disk can do
/// wrong.
///
/// A power cut spares all that was synced. Of the rest it spares any sectors of any writes, any length
/// between the synced one and the last, and any of the changes to names. Sectors that it loses read as they
/// were, or as zeros.
class MemoryFileSystem final : public FileSystem {
 public:
  using Image = std::map<std::string, Bytes>;

  /// Its power is never cut, so it keeps no record of syncs.
  MemoryFileSystem() = default;
  /// `seed` decides what power cuts spare. The files of `image` count as synced.
  explicit MemoryFileSystem(std::uint64_t seed, const Image& image = {});

  Result<FilePtr> open(const std::string& name, Mode mode) override;
  Result<> rename(const std::string& from, const std::string& to) override;
  Result<> remove(const std::string& name) override;
  Result<> sync() override;
  Result<Sizes> list() const override;
  Space space() const override;
  std::size_t open_file_limit() const override { return most_open_files; }
  std::string path_of(const std::string& name) const override { return "memory/" + name; }

  /// The files as a running program sees them.
  Image image() const;
  std::uint64_t bytes_held() const;

  /// The power goes after that many more writes, syncs and changes of names. The program notices nothing,
  /// but nothing that it does afterwards is spared.
  void cut_power_after(std::uint64_t operations);
  /// Likewise, just before the next sync of a file.
  void cut_power_at_next_sync();
  /// Of a cut that has not come yet.
  void call_off_power_cut();
  bool has_lost_power() const;
  /// Leaves only what the cut spared; it comes now if it has not yet. No file may be open.
  void restore_power();

  // Faults, to switch on and off at any time.

  std::atomic<std::uint64_t> capacity = UINT64_MAX;
  /// space() says that under a hundredth is free, whatever is written.
  std::atomic<bool> seems_full = false;
  /// A file's sync fails and, as on Linux, forgets that its writes are yet to reach the disk.
  std::atomic<bool> fails_syncs = false;
  std::atomic<bool> ignores_syncs = false;
  /// Nothing is in the system's cache, so every read that may not block is refused.
  std::atomic<bool> is_cold = false;
  std::atomic<std::size_t> most_open_files = 1 << 16;

 private:
  class MemoryFile;

  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };
  struct Content {
    Bytes bytes;
    Bytes synced;
    std::vector<Extent> unsynced;
  };
  using Names = std::map<std::string, std::shared_ptr<Content>>;
  /// A creation has no `from`, and a removal no `to`.
  struct NameChange {
    std::string from;
    std::string to;
    std::shared_ptr<Content> content;
  };

  // These need the mutex.
  void load(const Image& image);
  void change_name(const NameChange& change);
  void count_operation();
  void cut_power();
  Bytes spare(const Content& content);
  bool toss() { return (*chance_)() % 2 == 0; }

  mutable std::mutex mutex_;
  Names names_;
  std::uint64_t bytes_held_ = 0;

  /// Empty if the power is never cut.
  std::optional<std::mt19937_64> chance_;
  Names synced_names_;
  std::vector<NameChange> unsynced_names_;
  std::uint64_t operations_left_ = UINT64_MAX;
  bool cuts_at_next_sync_ = false;
  std::optional<Image> spared_;
};

}  // namespace sibila::disk
