#pragma once

#include <set>

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/retry_log.h"
#include "views/progress.h"
#include "views/receipts.h"

namespace sibila::views {

/// Goes through this node's notes, several times a second. It erases those that it has a receipt for, which
/// is nearly all, and refreshes the rows of the others: after a crash, a hint, a repair or an expiry.
///
/// Notes stay on disk until then, so a backlog takes no memory.
class Sweeper {
 public:
  Sweeper(Tables& tables, PlanCache& plans, Receipts& receipts, Progress& progress)
      : tables_(tables), plans_(plans), receipts_(receipts), progress_(progress) {}

  Async<> run();
  void take(const cluster::wire::Receipts& receipts);

 private:
  /// Remembers ids for between one and two of its periods, or for less if there are too many.
  class RecentIds {
   public:
    explicit RecentIds(Duration period) : period_(period) {}

    void insert(std::uint64_t id);
    bool contains(std::uint64_t id) const { return newer_.contains(id) || older_.contains(id); }
    /// Gives whether it was there.
    bool erase(std::uint64_t id) { return newer_.erase(id) + older_.erase(id) > 0; }
    void age(Duration now);

   private:
    void rotate();

    const Duration period_;
    Duration rotated_at_{};
    boost::unordered_flat_set<std::uint64_t> newer_;
    boost::unordered_flat_set<std::uint64_t> older_;
  };

  using Notes = std::vector<replica::StoredNote>;

  /// Gives whether it found any.
  Async<bool> sweep();
  Async<bool> fire_timers(Seconds due_by);
  Async<> sweep_page(Notes notes, const cluster::Status* status, Progress::Backlogs& backlogs);
  /// How long after its write a note is left to its coordinator, and then to the replicas before this one.
  Duration grace_of(const replica::Note& note, const schema::Table& table,
                    const cluster::Status* status) const;
  Async<> work_on(replica::StoredNote stored, PlansPtr plans);
  Async<Notes> list(std::function<Result<Notes>(store::Snapshot&)> look);
  Async<> apply(const store::Batch& batch);

  Tables& tables_;
  PlanCache& plans_;
  Receipts& receipts_;
  Progress& progress_;
  RetryLog retries_{tables_.foundation.clock};
  RecentIds done_{std::chrono::seconds(5)};
  RecentIds in_others_hands_{std::chrono::milliseconds(500)};
  /// The keys of the notes that it is working on.
  std::set<Bytes> working_;
  bool has_failed_ = false;
};

}  // namespace sibila::views
