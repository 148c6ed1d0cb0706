#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/brief_mutex.h"
#include "base/per_thread.h"
#include "query/planner.h"

namespace sibila::query {

/// Prepared statements by id, within a bound on their memory. Safe to share between threads.
class PreparedCache {
 public:
  explicit PreparedCache(std::size_t bytes) : most_weight_(bytes) {}

  /// Null if there is none.
  PlannedPtr find(BytesView id);
  /// Null unless this thread has been told that the statement may run under that schema and in that name. It
  /// touches no memory that other threads write to.
  PlannedPtr find_approved(BytesView id, const schema::SchemaPtr& schema, const Identity& identity);
  void note_approved(BytesView id, const PlannedPtr& planned, const schema::SchemaPtr& schema,
                     const Identity& identity);

  /// Makes room by forgetting statements that have not been used lately.
  Result<> insert(BytesView id, PlannedPtr planned, std::size_t text_size);
  /// Only if the id is still there. With null, it is unknown until it is prepared again.
  void replace(BytesView id, PlannedPtr planned);

 private:
  struct Entry {
    PlannedPtr planned;
    std::size_t weight = 0;
    std::atomic<bool> used = true;
    /// Whether any thread may have an approval of it.
    std::atomic<bool> was_approved = false;
  };
  struct Approval {
    Entry* entry = nullptr;
    /// The entry's, counted apart.
    PlannedPtr planned;
    std::weak_ptr<const schema::Schema> schema;
    std::vector<Identity> identities;
  };
  struct Hash : std::hash<BytesView> {
    using is_transparent = void;
  };
  /// Each is of an entry that is there, and has its plan. Lock `mutex_` first, if at all.
  struct Approvals {
    BriefMutex mutex;
    boost::unordered_flat_map<Bytes, Approval, Hash, std::equal_to<>> by_id;
  };

  /// Requires `mutex_`, exclusively.
  void withdraw_approvals(const Bytes& id, Entry& entry);

  const std::size_t most_weight_;
  std::shared_mutex mutex_;
  std::unordered_map<Bytes, Entry, Hash, std::equal_to<>> entries_;
  std::deque<Bytes> eviction_order_;
  std::size_t weight_ = 0;
  PerThread<Approvals> approvals_;
};

}  // namespace sibila::query
