#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/bytes.h"

namespace sibila::storage {

/// Tells which keys have had many merges of late, so that their operands can be folded before reads grow
/// slow. RocksDB's own max_successive_merges searches the memtable at every write, which costs more than the
/// write.
class MergeCounts {
 public:
  /// Counts one. True about every kLongestStack times for one key, and hardly ever for keys that do not
  /// repeat.
  bool is_due(BytesView key) {
    if (merges_++ % (2 * kSlots) == 0) counts_.assign(kSlots, 0);
    std::uint8_t& count = counts_[std::hash<BytesView>()(key) % kSlots];
    if (++count < kLongestStack) return false;
    // Varied, so that of two keys that take turns in a slot each gets its time.
    count = static_cast<std::uint8_t>(++folds_ % 3);
    return true;
  }

 private:
  static constexpr std::size_t kSlots = 1 << 18;
  static constexpr std::uint8_t kLongestStack = 24;

  std::vector<std::uint8_t> counts_;
  std::uint64_t merges_ = 0;
  std::uint64_t folds_ = 0;
};

}  // namespace sibila::storage
