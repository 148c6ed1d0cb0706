#include "store/compaction/overlap.h"

#include "store/memtable/memtable.h"
#include "store/merge/run_source.h"
#include "store/segment/filter.h"

namespace sibila::store {

Overlap::Overlap(Snapshot& whole, const Version& inputs, TableId table) : whole_(whole), table_(table) {
  for (const auto& memtable : {whole.version->active, whole.version->frozen}) {
    if (memtable && memtable != inputs.frozen) memtables_.push_back(memtable.get());
  }
  const std::span<const RunPtr> read = inputs.runs_of(table);
  for (const RunPtr& run : whole.version->runs_of(table)) {
    if (std::ranges::find(read, run->id, &Run::id) != read.end()) continue;
    runs_.push_back(run);
    for (const SegmentPtr& segment : run->segments)
      earliest_in_runs_ = std::min(earliest_in_runs_, segment->earliest_visible_write);
  }
}

Result<Timestamp> Overlap::find_earliest_write(const Key& partition) {
  const Extent extent{.table = table_,
                      .lower = Position(partition),
                      .upper = Position(partition.with(kEndOfPartition)),
                      .is_one_partition = true,
                      .partition_hash = filter_hash(partition.partition),
                      .access = &whole_.access};
  Timestamp earliest = std::numeric_limits<Timestamp>::max();
  for (const RunPtr& run : runs_) {
    for (const SegmentPtr& segment : segments_in(*run, extent)) {
      if (segment->earliest_visible_write >= earliest) continue;
      TreeCursor cursor(*whole_.files, extent);
      cursor.attach(*segment, segment->rows);
      // A damaged segment may hold anything.
      if (whole_.files->is_damaged(*segment) || TRY(cursor.may_hold_partition()))
        earliest = segment->earliest_visible_write;
    }
  }
  return earliest;
}

Result<bool> Overlap::may_have_write(const Key& partition, Timestamp through) {
  if (!known_ || !same_partition(known_->key(), partition)) {
    known_.emplace(partition.with({}));
    earliest_by_filters_.reset();
    earliest_in_memtables_ = std::numeric_limits<Timestamp>::max();
    for (const Memtable* memtable : memtables_)
      earliest_in_memtables_ =
          std::min(earliest_in_memtables_, memtable->earliest_visible_write(table_, partition));
  }
  if (earliest_in_memtables_ <= through) return true;
  if (earliest_in_runs_ > through) return false;
  if (!earliest_by_filters_) earliest_by_filters_ = TRY(find_earliest_write(known_->key()));
  return *earliest_by_filters_ <= through;
}

bool Overlap::may_have_write(const Segment& segment, Timestamp through) const {
  const auto overlaps = [&](const SegmentPtr& other) {
    return other->earliest_visible_write <= through && other->first.key() <= segment.last.key() &&
           segment.first.key() <= other->last.key();
  };
  const auto has_earlier = [&](const Memtable* memtable) {
    return memtable->earliest_visible_write(table_) <= through;
  };
  return std::ranges::any_of(
             runs_, [&](const RunPtr& run) { return std::ranges::any_of(run->segments, overlaps); }) ||
         std::ranges::any_of(memtables_, has_earlier);
}

}  // namespace sibila::store
