#pragma once

#include <atomic>

#include "store/compaction/pruner.h"
#include "store/merge/cursor.h"
#include "store/segment/segment_writer.h"

namespace sibila::store {

/// A snapshot of only those runs of one table, or of only that memtable, for reading once.
Snapshot snapshot_of(SegmentFiles& files, TableId table, Runs runs,
                     std::shared_ptr<Memtable> memtable = nullptr);

/// The work of a flush and of a compaction: merges some of a table's sources, prunes them, and writes
/// segments.
class Rewriter {
 public:
  struct Task {
    TableId table = 0;
    Retention retention;
    /// The partitions to leave out.
    std::span<const model::TokenRange> dropped;
    /// Once it is set, the work fails soon.
    const std::atomic<bool>* is_cancelled = nullptr;
    /// The memtable that is read, if so much of it is this table's that prefetching all of it pays.
    const Memtable* prefetched = nullptr;
  };

  /// `whole` is the store's present state. All three must outlive it.
  Rewriter(Snapshot& inputs, Snapshot& whole, const Task& task);

  Result<> open();
  /// Writes whole partitions until the segment has that many bytes, or the inputs end.
  Result<> write_some(SegmentWriter& segment, std::uint64_t bytes);
  /// The start of the first partition that is yet to be written. Nothing at the end.
  const std::optional<Position>& next_partition() const { return next_; }

 private:
  void find_next_partition();
  // These two are for the partition in `next_`. A page that is copied may take that on to a later one.
  Result<> write_rows(SegmentWriter& segment);
  Result<> write_deletions(SegmentWriter& segment);
  /// A dropped range that has one of those tokens, or null.
  const model::TokenRange* dropped_among(model::TokenRange tokens) const;
  /// Goes past that token, and reads nothing on the way.
  Result<> pass_through(ring::Token last);
  /// False, and it does nothing, unless a page starts here that would come out of the merge as it went in.
  Result<bool> copy_page(SegmentWriter& segment, const Cursor::PageAhead& ahead);
  Result<> check_cancelled() const;
  void give_way_if_dropping() const;

  const Task& task_;
  Overlap overlap_;
  Pruner pruner_;
  Cursor rows_;
  /// A cursor of its own, since it does not keep step with the rows.
  Cursor deletions_;
  bool has_fragment_ = false;
  Fragment fragment_;
  std::optional<Position> next_;
  std::optional<ring::Token> prefetched_through_;
};

}  // namespace sibila::store
