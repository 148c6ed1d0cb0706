#pragma once

#include "store/compaction/compactor.h"
#include "store/compaction/rewriter.h"
#include "store/write_path.h"

namespace sibila::store {

/// Turns memtables into runs. Safe to share between threads.
///
///     1. makes a new log file, and commits a manifest that names it
///     2. sends the log's writes there, and then freezes the memtable
///     3. writes a run for each table in the frozen one
///     4. commits a manifest with those runs and without the older log files
///
/// By the order within step 2, every batch in an older log file is in the frozen memtable.
class Flusher {
 public:
  struct Parts {
    SegmentFiles& files;
    LogWriter& log;
    VersionSet& versions;
    WritePath& writes;
    Compactor& compactor;
    const Limits& limits;
    RetentionOf retention_of;
  };

  explicit Flusher(Parts parts) : parts_(std::move(parts)) {}

  /// Flushes all that was visible when it was called. After a failure, the next call goes on from there.
  /// `on_frozen` hears when writes go to an empty memtable.
  Result<> flush(const std::function<void()>& on_frozen);
  Result<> ingest(Memtable& memtable);

 private:
  using NewRuns = std::vector<std::pair<TableId, RunPtr>>;
  struct Packing {
    Codec codec;
    PageLimits pages;
  };

  Result<> freeze();
  Result<> flush_frozen();
  /// They are on disk when it returns.
  Result<NewRuns> write_runs(const std::shared_ptr<Memtable>& memtable, const Packing& packing);
  Result<Run> write_run(const std::shared_ptr<Memtable>& memtable, const Rewriter::Task& task,
                        const Packing& packing, SyncGroup& unsynced);
  static void add_runs(Version& version, const NewRuns& runs);

  const Parts parts_;
  std::mutex mutex_;
  /// Made, and perhaps named by the manifest, but not yet in use.
  std::optional<LogFile> next_log_;
  /// The first file that may have batches after the frozen memtable's.
  std::uint64_t first_needed_log_ = 0;
};

}  // namespace sibila::store
