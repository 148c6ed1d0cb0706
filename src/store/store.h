#pragma once

#include <memory>
#include <span>

#include "base/clock.h"
#include "store/batch.h"
#include "store/compaction/progress.h"
#include "store/options.h"
#include "store/table_retention.h"
#include "store/version.h"

/// Tables of partitions on disk. docs/storage.md follows one row through it.
///
///     apply(batch) --> log ......................................> removed after the flush
///                  \-> memtable --flush--> run --compaction--> larger run
///                         |                 |                      |
///     snapshot() ---------+-----------------+----------------------+--> Cursor (merge/cursor.h)
///
/// A write reads nothing and changes nothing in place: it adds a version of an entry, or a deletion, and
/// readers and compactions merge the versions.
namespace sibila::store {

class RunWriter;

struct TableUsage {
  std::uint64_t bytes = 0;
  /// About how many of those are deletions, and rows with nothing live.
  std::uint64_t dead_bytes = 0;
  std::uint64_t entries = 0;
  std::size_t runs = 0;
  std::size_t segments = 0;
};

struct Usage {
  /// In segments.
  std::map<TableId, TableUsage> tables;
  std::uint64_t memtable_bytes = 0;
  std::uint64_t cached_bytes = 0;
  std::uint64_t log_bytes = 0;
};

/// Safe to share between threads, any number of which may write at once.
class Store {
 public:
  /// Replays the log. A start that is refused changes no file. `disk` and `clock` must outlive the store.
  static Result<std::unique_ptr<Store>> open(disk::FileSystem& disk, const Clock& clock,
                                             const Options& options);
  virtual ~Store() = default;

  /// Until this, nothing is flushed or compacted unless it is asked for, and then all is kept.
  virtual void start(RetentionOf retention_of) = 0;
  /// Ends the work in the background, and makes compactions fail. Reads and writes go on.
  virtual void stop() = 0;

  /// Visible when it returns, and all at once. A crash loses only a tail of the batches. The batch must be
  /// well formed. It does not wait for the disk.
  virtual Result<> apply(const Batch& batch) = 0;
  /// What was applied so far will outlive the process. After a failure, apply() fails until it has succeeded.
  virtual Result<> write_log() = 0;
  /// What was applied so far will outlive a power cut. Blocks. Once the disk has failed a sync, every write
  /// fails until a restart.
  virtual Result<> sync() = 0;
  /// Whether all that a reader could have seen by now is synced.
  virtual bool is_synced() const = 0;

  /// Whether the memtables are full. Writers should then call await_flush() first, on a thread that may
  /// block.
  virtual bool is_stalled() const = 0;
  /// Fails if the flush does.
  virtual Result<> await_flush() = 0;
  /// Fails, with what a client should hear, while only writes that make room or keep order are welcome.
  virtual Result<> check_room() = 0;

  virtual Snapshot snapshot() = 0;
  /// The greatest Batch::clock that it has been given.
  virtual Timestamp latest_clock() const = 0;
  virtual Usage usage() const = 0;
  /// The sum over the tables before that one. It is counted only once for each change of the runs.
  virtual TableUsage usage_before(TableId end) const = 0;
  virtual std::uint64_t log_bytes() const = 0;
  virtual std::vector<Compaction> compactions() const = 0;
  virtual const Limits& limits() const = 0;
  /// From now on the cache leaves this much of its memory to the caller: at most half.
  virtual void lend_cache(std::size_t bytes) = 0;

  // These block, and their work is on disk when they return.

  /// Moves what was applied so far from the memtables to segments.
  virtual Result<> flush() = 0;
  /// Flushes, and merges all of a table's runs into one.
  virtual Result<> compact(TableId table) = 0;
  /// Removes the table's partitions in those ranges. It reads none of them, and rewrites only the segments
  /// that may have some. Until it has ended, those partitions may show any part of what was written to them.
  virtual Result<> drop_ranges(TableId table, std::span<const model::TokenRange> ranges) = 0;
  /// Does all the flushes and compactions that it would come to if it were left idle.
  virtual Result<> catch_up() = 0;
  /// Adds a memtable of the caller's own as runs, without logging it. Every snapshot taken later shows all of
  /// it. Nobody may have read its tables yet.
  virtual Result<> ingest(Memtable& memtable) = 0;
  /// For a run that add_run() is to take. What has expired by `now` counts as dead.
  virtual std::unique_ptr<RunWriter> make_run_writer(Seconds now) = 0;
  /// Every snapshot taken later shows all of it. No client's read of its tokens may be under way.
  virtual Result<> add_run(TableId table, RunPtr run) = 0;
  /// Flushes, and gives the table's runs. While the result lives, nothing in the background mixes them with
  /// later writes.
  virtual Result<std::shared_ptr<const Runs>> set_aside(TableId table) = 0;
  /// Removes the partitions with those tokens from the runs that were set aside, all at once and without
  /// reading them. What was written since stays. The ranges ascend, and do not overlap.
  virtual Result<> excise(TableId table, const Runs& aside, std::span<const model::TokenRange> tokens) = 0;
};

}  // namespace sibila::store
