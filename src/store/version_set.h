#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "base/published.h"
#include "store/log/log_writer.h"
#include "store/manifest.h"

namespace sibila::store {

/// The current Version, and the manifest that trails it. Safe to share between threads.
///
/// A change is visible at once, and on disk after the next commit(). Until then the files of the last commit
/// are kept, and they still hold all the data, since a flush or a compaction only moves it.
class VersionSet {
 public:
  /// `stored` is what the disk has, and its version has been given a memtable.
  VersionSet(SegmentFiles& files, LogWriter& log, Manifest stored);

  VersionPtr current() const { return current_.load(); }
  /// `change` runs under a lock, on a copy of the current version.
  void change(const std::function<void(Version&)>& change);
  /// Likewise for one table. It is removed if it is left with no runs.
  static void change_runs(Version& version, TableId table, const std::function<void(Runs&)>& change);
  /// For a file or a run.
  std::uint64_t take_number() { return next_number_++; }

  void note_clock(Timestamp clock);
  Timestamp latest_clock() const { return clock_; }

  void add_log(std::uint64_t number);
  /// The logs before that one have been flushed. Call it after the change that says so.
  void retire_logs_before(std::uint64_t number);

  /// Syncs the log, writes the manifest if anything has changed, and removes the files that nothing needs.
  Result<> commit();
  /// How many bytes of segments the next commit would free, at most.
  std::uint64_t bytes_awaiting_commit() const { return bytes_replaced_; }
  void note_replaced(std::uint64_t bytes) { bytes_replaced_ += bytes; }

 private:
  Result<> write(Manifest manifest);

  SegmentFiles& files_;
  LogWriter& log_;
  Published<Version> current_;
  std::atomic<std::uint64_t> next_number_;
  std::atomic<Timestamp> clock_;
  std::atomic<std::uint64_t> bytes_replaced_ = 0;

  std::mutex change_mutex_;
  std::vector<std::uint64_t> logs_;

  std::mutex commit_mutex_;
  /// The manifests that a restart might find: the last that was written, and any that have failed since. They
  /// keep their segments.
  std::vector<Manifest> on_disk_;
};

}  // namespace sibila::store
