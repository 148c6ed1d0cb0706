#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "storage/batch.h"

namespace sibila::storage {

/// The keys in [lower, upper).
struct Gap {
  Bytes lower;
  Bytes upper;
};

/// Stretches that hold no key, only RocksDB's markers of erased ones. A cursor jumps over them, where RocksDB
/// would walk every marker until a compaction has dropped it.
class Gaps {
 public:
  /// Disjoint, in order.
  std::span<const Gap> of(Family family) const { return gaps_[static_cast<std::size_t>(family)]; }
  bool empty() const;
  /// Null if the key is in none.
  const Gap* around(Family family, BytesView key) const;

  /// Joins it to those that it touches. Past a bound on their number, one of the others is forgotten.
  void add(Family family, Gap gap);
  /// Of one of its own.
  void remove(Family family, const Gap& gap);

 private:
  std::array<std::vector<Gap>, kFamilyCount> gaps_;
  std::size_t evictions_ = 0;
};

using GapsPtr = std::shared_ptr<const Gaps>;

}  // namespace sibila::storage
