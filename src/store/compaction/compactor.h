#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "base/clock.h"
#include "store/compaction/garbage_search.h"
#include "store/compaction/policy.h"
#include "store/compaction/progress.h"
#include "store/version_set.h"

namespace sibila::store {

/// Merges runs, a step at a time. Safe to share between threads; each table has at most one at work.
///
/// A step writes one segment, adds it to the output run, and moves the inputs' `from` past its partitions:
///
///     inputs   [ a1 | a2 | a3 ]          [ ... a2 | a3 ]      a1 is freed
///              [  b1   |  b2  ]    ->    [ ... b1 |  b2 ]
///     output                             [  c1  ]
///
/// Invariant: after every step, each version of an entry counts in exactly one run. So a compaction may be
/// left at any point, by a crash too, and a small one may overtake a large one.
class Compactor {
 public:
  Compactor(VersionSet& versions, SegmentFiles& files, const Clock& clock, const Limits& limits,
            RetentionOf retention_of)
      : versions_(versions),
        files_(files),
        clock_(clock),
        limits_(limits),
        retention_of_(std::move(retention_of)) {}

  /// A table that is idle is tidied for less gain. Without this, it is idle once no flush has added to it for
  /// a while.
  enum class Idleness { kByClock, kIdle };

  /// Does one step for one table, or removes a dropped one. False if there is nothing to do.
  Result<bool> step(Idleness idleness = Idleness::kByClock);
  /// As Store::compact() and Store::drop_ranges(), for the runs that there are now.
  Result<> merge_all(TableId id);
  Result<> drop_ranges(TableId id, std::span<const model::TokenRange> ranges);
  /// As Store::set_aside(), but for its flush, and Store::excise().
  std::shared_ptr<const Runs> set_aside(TableId id);
  Result<> excise(TableId id, const Runs& aside, std::span<const model::TokenRange> tokens);

  std::vector<Compaction> at_work() const;
  void note_flushed(TableId table);
  /// Whether some table has so many runs that writers should wait for it.
  bool is_behind();
  /// While it is set, steps fail soon.
  std::atomic<bool> is_cancelled = false;

 private:
  struct Job {
    std::vector<std::uint64_t> inputs;
    std::uint64_t output = 0;
    Timestamp started_at = 0;
    std::uint64_t segment_size = 0;
    std::uint64_t largest_step = 0;
    std::uint64_t bytes = 0;
    /// If it is for garbage: how many bytes it should free.
    std::uint64_t expected_gain = 0;
  };

  /// But for the first four, its members belong to the thread that has claimed it.
  struct Table {
    bool is_claimed = false;
    Timestamp flushed_at = 0;
    /// Its last step failed or did not fit, or it has been taken over.
    bool is_held_up = false;
    /// As of the start of the step that is under way.
    std::optional<Compaction> progress;

    std::vector<Job> jobs;
    std::weak_ptr<const Runs> aside;
    Timestamp next_try_at = 0;
    Timestamp retry_interval = 0;
    GarbageSearch garbage;
  };
  class Claim;

  struct Occasion {
    bool is_idle = false;
    bool samples = false;
    /// Its last step failed a short while ago.
    bool only_drops = false;
  };

  /// Waits until the table is free, and calls off its jobs.
  std::unique_ptr<Claim> take_over(TableId id);
  Result<bool> step_table(TableId id, Table& table, Occasion occasion);
  bool fits(const Job& job) const;
  bool drop_purgeable_segments(TableId id, const Retention& retention);
  /// Those that no job has, and that are neither set aside nor known to be damaged.
  Runs free_runs(const Version& version, TableId id, const Table& table) const;
  Job make_job(TableId id, const Runs& inputs);
  Result<std::optional<Job>> find_garbage(TableId id, Table& table, const Retention& retention, bool is_idle);
  void note_progress(TableId id, const Job& job, const Runs& left);
  /// Gives whether the job is finished.
  Result<bool> advance(TableId id, const Job& job, const Retention& retention);
  /// A new segment with the rest of `part`, which has one. Null if nothing is left.
  Result<SegmentPtr> trim(TableId id, const Run& part, const Retention& retention,
                          std::span<const model::TokenRange> dropped);
  Snapshot whole() const { return {versions_.current(), 0, &files_}; }

  VersionSet& versions_;
  SegmentFiles& files_;
  const Clock& clock_;
  const Limits limits_;
  const RetentionOf retention_of_;

  mutable std::mutex mutex_;
  std::condition_variable released_;
  std::map<TableId, Table> tables_;
  /// Tables take turns.
  TableId last_stepped_ = 0;
};

}  // namespace sibila::store
