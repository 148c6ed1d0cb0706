#include "store/compaction/garbage_search.h"

#include "store/compaction/policy.h"

namespace sibila::store {
namespace {

constexpr Timestamp kShortestSampleInterval = kMicrosPerSecond;

/// It grows with the number of tables, so that sampling them all takes a small share of the time.
Timestamp longest_sample_interval(std::size_t tables) {
  constexpr std::size_t kTablesSampledInASecond = 2;
  return static_cast<Timestamp>(std::max<std::size_t>(16, tables / kTablesSampledInASecond)) *
         kMicrosPerSecond;
}

/// The share of garbage at which it pays to rewrite one run for what has aged in it, and a whole table for
/// what its runs hide of each other; and either, once the table is idle.
constexpr double kAgedShare = 0.5;
constexpr double kHiddenShare = 0.3;
constexpr double kIdleShare = 0.1;

struct Candidate {
  Runs inputs;
  Retention retention;
  double least_share;
};

/// The cheapest first.
std::vector<Candidate> list_candidates(const Runs& runs, const Retention& retention, bool is_idle,
                                       bool has_changed) {
  std::vector<Candidate> candidates;
  for (const RunPtr& run : runs) {
    if (has_aged(*run, retention))
      candidates.push_back({{run}, retention, is_idle ? kIdleShare : kAgedShare});
  }
  const bool has_dropped_columns = retention.table && !retention.table->dropped_columns.empty();
  if ((runs.size() > 1 || has_dropped_columns) && (has_changed || (is_idle && !candidates.empty()))) {
    // While rows keep coming, those that expire are left to their own runs, which often go whole.
    candidates.push_back(
        {runs, is_idle ? retention : Retention{retention.table}, is_idle ? kIdleShare : kHiddenShare});
  }
  return candidates;
}

}  // namespace

bool GarbageSearch::is_due(Timestamp now, std::size_t tables) const {
  // The clock may have gone back.
  return now >= due_at_ || due_at_ > now + longest_sample_interval(tables);
}

void GarbageSearch::repeat_at(Timestamp time) {
  runs_.reset();
  due_at_ = time;
}

Result<std::optional<GarbageSearch::Found>> GarbageSearch::run(Snapshot& whole, TableId table,
                                                               const Runs& runs, const Retention& retention,
                                                               bool is_idle, Timestamp now) {
  if (runs.empty()) return std::nullopt;
  const std::shared_ptr<const Runs> all = whole.version->tables.at(table);
  const bool has_changed = runs_.lock() != all || schema_.lock() != retention.table || was_idle_ != is_idle;
  runs_ = all;
  schema_ = retention.table;
  was_idle_ = is_idle;
  interval_ = std::clamp(2 * interval_, kShortestSampleInterval,
                         longest_sample_interval(whole.version->tables.size()));
  due_at_ = now + interval_;

  for (Candidate& candidate : list_candidates(runs, retention, is_idle, has_changed)) {
    const double share =
        TRY(estimate_garbage(whole, table, candidate.inputs, candidate.retention, runs.back()->id));
    if (share < candidate.least_share) continue;
    due_at_ = interval_ = 0;
    return Found{std::move(candidate.inputs), std::min(share, 1.0)};
  }
  return std::nullopt;
}

}  // namespace sibila::store
