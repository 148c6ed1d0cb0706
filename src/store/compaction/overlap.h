#pragma once

#include "store/table_retention.h"
#include "store/version.h"

namespace sibila::store {

/// The parts of a table that a flush or a compaction does not read. A tombstone must stay for as long as they
/// may hold something that it hides.
class Overlap {
 public:
  /// All of `whole` but the runs and the memtables of `inputs`.
  Overlap(Snapshot& whole, const Version& inputs, TableId table);

  /// Whether they may have a visible write to that partition at or before that time.
  Result<bool> may_have_write(const Key& partition, Timestamp through);
  /// Likewise for any partition of a segment, by summaries alone.
  bool may_have_write(const Segment& segment, Timestamp through) const;

 private:
  Result<Timestamp> find_earliest_write(const Key& partition);

  Snapshot& whole_;
  const TableId table_;
  std::vector<const Memtable*> memtables_;
  Runs runs_;
  /// No visible write in `runs_` is earlier.
  Timestamp earliest_in_runs_ = std::numeric_limits<Timestamp>::max();

  /// The last partition that was asked about.
  std::optional<Position> known_;
  Timestamp earliest_in_memtables_ = 0;
  std::optional<Timestamp> earliest_by_filters_;
};

}  // namespace sibila::store
