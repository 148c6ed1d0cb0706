#pragma once

#include <optional>
#include <vector>

#include "replica/changes/change.h"
#include "store/version.h"

/// How the logs of changes lie in the store. Each node has a log for each table with cdc, and beside it a log
/// of what repair has brought it. It also keeps those of the members that have handed theirs over.
///
///     section       partition                    suffix                    value
///     kChanges      log, the offset's bucket     offset                    epoch, change
///     kChangeIds    log, the write time's bucket id, offset
///     kChangeLogs   table id, log                                          LogExtent
///
/// The entries of the first two expire at their offsets, and ChangeLog::retention() holds the time back.
namespace sibila::replica {

/// Names one node's log of one table throughout the cluster. It is even.
using LogId = std::uint64_t;
/// A place in a log. It is about the time of arrival, in microseconds, and only rises.
using Offset = Timestamp;

LogId log_id_of(BytesView table_id, BytesView host_id);

constexpr LogId repairs_of(LogId log) {
  return log | 1;
}

struct LogEntry {
  Offset offset = 0;
  /// In a log of repairs: that of the cluster's step in which the change came.
  std::uint64_t epoch = 0;
  Bytes change;
};

struct LogExtent {
  LogId log = 0;
  /// Every entry is after this. It is when cdc was last turned on, or the node first had the table.
  Offset start = 0;

  // Of a log that was handed over.
  /// The entries up to this had expired by then.
  Offset expired = 0;
  std::optional<Offset> end;
};

/// The id of an entry that is no repair is indexed too.
void add_entry(store::Batch& batch, LogId log, Offset offset, std::uint64_t epoch, BytesView change);
void put_extent(store::Batch& batch, BytesView table_id, const LogExtent& extent);
void erase_extent(store::Batch& batch, BytesView table_id, LogId log);

/// Of the table's logs that this node has.
Result<std::vector<LogExtent>> read_extents(store::Snapshot& snapshot, BytesView table_id);

struct LogStretch {
  Offset after = 0;
  Offset through = 0;
  std::size_t most_entries = 0;
  std::size_t most_bytes = 0;
};
struct LogEntries {
  std::vector<LogEntry> entries;
  /// Whether a limit has cut the stretch short. There is at least one entry then.
  bool has_more = false;
};
Result<LogEntries> read_entries(store::Snapshot& snapshot, LogId log, const LogStretch& stretch);

/// Says of each id whether the log has that change at `through` or before.
Result<std::vector<bool>> find_ids(store::Snapshot& snapshot, LogId log, Offset through,
                                   std::span<const ChangeId> ids);

}  // namespace sibila::replica
