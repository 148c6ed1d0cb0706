#pragma once

#include <cstdint>

namespace sibila::store {

/// When pages end. Tests make them small, so that a few rows have every shape of tree.
struct PageLimits {
  std::size_t entries = 512;
  std::size_t bytes = 48 << 10;
  /// Long values are compressed together, so a read of one pays for all.
  std::size_t long_bytes = 16 << 10;
  /// A partition with this many entries in a page ends it, since one partition's values pack best alone.
  std::size_t entries_of_large_partition = 64;
  /// A value of this size lies outside its page, and only a read of its column fetches it.
  std::size_t large_value = 8 << 10;
  std::size_t children = 128;
  std::size_t partitions_in_filter = 4096;
};

/// Users choose only the memory. The rest is for tests, which want flushes and compactions from few rows.
struct Limits {
  static Limits for_memory(std::size_t bytes);

  /// A memtable is flushed at this size. The next one fills meanwhile.
  std::size_t memtable = std::size_t{16} << 20;
  std::size_t cache = std::size_t{24} << 20;
  /// Segments grow with their table, from this size.
  std::uint64_t least_segment = 8 << 20;
  /// Runs up to this size count as equally small.
  std::uint64_t least_tier = 256 << 10;
  PageLimits pages;
};

struct Options {
  Limits limits;
  /// Whether the folder is empty and the store is to be made. If not, a missing file is an error.
  bool creates = false;
  /// Whether a damaged log is read up to the damage, and the writes after that are given up.
  bool salvages = false;
  /// If false it starts no thread and is deterministic: apply() flushes and compacts before it returns.
  bool is_threaded = true;
};

}  // namespace sibila::store
