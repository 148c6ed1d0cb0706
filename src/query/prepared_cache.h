#pragma once

#include <atomic>
#include <deque>
#include <shared_mutex>
#include <unordered_map>

#include "query/planner.h"

namespace sibila::query {

/// Prepared statements by id, within a bound on their memory. Safe to share between threads.
class PreparedCache {
 public:
  explicit PreparedCache(std::size_t bytes) : most_weight_(bytes) {}

  /// Null if there is none.
  PlannedPtr find(BytesView id);
  /// Makes room by forgetting statements that have not been used lately.
  Result<> insert(BytesView id, PlannedPtr planned, std::size_t text_size);
  /// Only if the id is still there. With null, it is unknown until it is prepared again.
  void replace(BytesView id, PlannedPtr planned);

 private:
  struct Entry {
    PlannedPtr planned;
    std::size_t weight = 0;
    std::atomic<bool> used = true;
  };
  struct Hash : std::hash<BytesView> {
    using is_transparent = void;
  };

  const std::size_t most_weight_;
  std::shared_mutex mutex_;
  std::unordered_map<Bytes, Entry, Hash, std::equal_to<>> entries_;
  std::deque<Bytes> eviction_order_;
  std::size_t weight_ = 0;
};

}  // namespace sibila::query
