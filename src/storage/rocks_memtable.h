#pragma once

#include <memory>
#include <span>
#include <vector>

#include <rocksdb/memtablerep.h>

#include "storage/prefix.h"

namespace sibila::storage {

/// The prefixes of the keys that the writer is about to insert. A memtable fetches the memory that many of
/// them will need at once, which takes the processor little longer than fetching that of one.
class Lookahead {
 public:
  static constexpr std::size_t kWindow = 32;

  void clear() {
    coming_.clear();
    inserted_ = 0;
  }
  void expect(BytesView key) { coming_.emplace_back(key); }

  /// Counts an insertion. At the start of each window, gives its prefixes.
  std::span<const Prefix> advance() {
    const std::size_t at = inserted_++;
    if (at % kWindow != 0 || at >= coming_.size()) return {};
    return std::span(coming_).subspan(at, std::min(kWindow, coming_.size() - at));
  }

 private:
  std::vector<Prefix> coming_;
  std::size_t inserted_ = 0;
};

/// Memtables that are a list of prefixes, each with a list of its keys. A prefix is found in a few steps,
/// so a write or a lookup searches one partition, where RocksDB's own searches them all. For one writer at a
/// time. `lookahead` must outlive them.
std::shared_ptr<rocksdb::MemTableRepFactory> prefix_memtables(Lookahead& lookahead);

}  // namespace sibila::storage
