#pragma once

#include <atomic>

#include "disk/file_system.h"

namespace sibila::store {

/// Keeps a reserve of the disk from clients' writes, so that a flush, a compaction's step and a DROP still
/// fit. Safe to share between threads.
class Room {
 public:
  /// The reserve is at most a tenth of the disk.
  Room(const disk::FileSystem& disk, std::uint64_t reserve);

  Result<> status() const;
  /// Asks the disk. Call it now and then.
  void look();
  /// Looks now and then: when the count of all that has been written passes a round number.
  void note_written(std::uint64_t count_before, std::uint64_t bytes);

 private:
  const disk::FileSystem& disk_;
  const std::uint64_t reserve_;
  /// A small part of the reserve, and a power of two.
  std::atomic<std::uint64_t> written_between_looks_ = 0;
  std::atomic<bool> is_short_ = false;
};

}  // namespace sibila::store
