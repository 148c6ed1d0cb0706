#pragma once

#include "base/clock.h"
#include "store/key.h"

namespace sibila::store {

/// A merge of runs that is at work.
struct Compaction {
  TableId table = 0;
  /// Of the run that it writes.
  std::uint64_t id = 0;
  Timestamp started_at = 0;
  /// Of its inputs.
  std::uint64_t bytes = 0;
  std::uint64_t bytes_left = 0;
  std::size_t segments_left = 0;
};

}  // namespace sibila::store
