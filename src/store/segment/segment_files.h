#pragma once

#include <array>
#include <atomic>
#include <set>
#include <unordered_map>

#include "disk/file_system.h"
#include "store/segment/page_cache.h"
#include "store/segment/segment.h"

namespace sibila::store {

std::string segment_name(std::uint64_t number);

/// What a block's checksum covers beside its bytes.
inline std::uint64_t block_seed(std::uint64_t segment, std::uint64_t offset) {
  return std::rotl(segment, 40) ^ offset;
}

/// Every read of a segment starts at a root. One that is pinned stays in memory for as long as its segment,
/// so readers share no lock and no count of references for it.
struct PinnedRoot {
  std::atomic<const Page*> page = nullptr;
  PagePtr owner;  ///< Under the mutex of SegmentFiles.
};

/// Reads the files of segments, and removes each once nothing refers to it. Safe to share between threads. It
/// must outlive the segments.
class SegmentFiles {
 public:
  /// For files that are only read, and are not named as in a store.
  using Naming = std::string (*)(const Segment&);

  SegmentFiles(disk::FileSystem& disk, std::size_t cache_bytes, Naming naming = nullptr);

  disk::FileSystem& disk() const { return disk_; }
  std::size_t cached_bytes() const { return cache_.bytes() + pinned_bytes_; }
  /// To at least half of what it began with.
  void resize_cache(std::size_t bytes) { cache_.resize(bytes - most_pinned_bytes_); }

  /// Its file is garbage once the last copy of the result has gone. The current manifest holds one.
  SegmentPtr adopt(Segment segment);
  /// Blocks.
  void remove_garbage();

  Result<PagePtr> read_page(const Segment& segment, Block block, disk::Access& access);
  /// The result must not outlive the segment.
  Result<PagePtr> read_root(const Segment& segment, const Tree& tree, disk::Access& access);
  Result<Bytes> read_value(const Segment& segment, Block block, disk::Access& access);
  /// With its checksum, which is right.
  Result<Bytes> read_block(const Segment& segment, Block block, disk::Access& access);
  /// As they are, unchecked.
  Result<Bytes> read_bytes(const Segment& segment, Block block, disk::Access& access);
  Result<disk::FilePtr> open(const Segment& segment, disk::Access& access);

  /// The error that names the file. The segment is remembered, so that compactions can leave it alone.
  Failure report_damage(const Segment& segment, Block block);
  bool is_damaged(const Segment& segment) const;
  bool has_damage() const;
  /// For one that has since been read whole.
  void forget_damage(const Segment& segment);

 private:
  static constexpr std::size_t kShards = 16;

  struct alignas(64) OpenFiles {
    std::mutex mutex;
    std::unordered_map<std::uint64_t, disk::FilePtr> by_number;
  };

  std::string name_of(const Segment& segment) const {
    return naming_ != nullptr ? naming_(segment) : segment_name(segment.number);
  }

  disk::FileSystem& disk_;
  const Naming naming_;
  /// It is taken from the cache's budget. Roots that do not fit are cached like other pages.
  const std::size_t most_pinned_bytes_;
  std::atomic<std::size_t> pinned_bytes_ = 0;
  PageCache cache_;
  const std::size_t files_in_shard_;
  std::array<OpenFiles, kShards> open_files_;

  mutable std::mutex mutex_;
  std::vector<std::uint64_t> garbage_;
  std::set<std::uint64_t> damaged_;
};

}  // namespace sibila::store
