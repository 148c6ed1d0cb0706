#pragma once

#include <map>
#include <memory>
#include <vector>

#include "disk/file_system.h"
#include "store/segment/segment.h"

namespace sibila::store {

class Memtable;
class SegmentFiles;

/// Segments of one table that do not overlap, in order: what one flush or one compaction wrote.
struct Run {
  std::uint64_t bytes() const {
    std::uint64_t total = 0;
    for (const SegmentPtr& segment : segments) total += segment->bytes;
    return total;
  }

  std::uint64_t id = 0;
  /// A compaction has moved the partitions before this one to another run, so here they do not count.
  Position from;
  std::vector<SegmentPtr> segments;  ///< Never empty.
};
using RunPtr = std::shared_ptr<const Run>;
/// Versions of an entry merge in any order, so the order of runs means nothing.
using Runs = std::vector<RunPtr>;

/// All the places that hold data at one moment. Immutable; it keeps their memory and their files alive.
struct Version {
  std::span<const RunPtr> runs_of(TableId table) const {
    const auto found = tables.find(table);
    return found != tables.end() ? std::span(*found->second) : std::span<const RunPtr>();
  }

  /// Takes the writes.
  std::shared_ptr<Memtable> active;
  /// The one before, until it has been flushed. Mostly null.
  std::shared_ptr<Memtable> frozen;
  std::map<TableId, std::shared_ptr<const Runs>> tables;
  /// The runs hold every batch up to this one, and none after it.
  Sequence flushed = 0;
};
using VersionPtr = std::shared_ptr<const Version>;

/// The store as it was after one batch, whatever is written, compacted or dropped later. For one thread at a
/// time, but it may be copied. The store must outlive it.
struct Snapshot {
  VersionPtr version;
  Sequence sequence = 0;
  SegmentFiles* files = nullptr;
  disk::Access access;
};

}  // namespace sibila::store
