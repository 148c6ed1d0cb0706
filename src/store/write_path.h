#pragma once

#include <condition_variable>

#include "store/version_set.h"

namespace sibila::store {

/// Takes batches from any number of threads into the log and the active memtable.
///
///     1. under the log's lock   takes the next sequence, and copies the batch to the log's buffer
///     2. beside other threads   adds its records to the memtable
///     3. in turn                adds its deletions, and makes its sequence visible
///
/// Invariant: every batch up to the visible sequence is wholly in the memtables or the runs. Readers ignore
/// later revisions, so they see each batch whole or not at all.
class WritePath {
 public:
  WritePath(VersionSet& versions, LogWriter& log, Sequence last);

  struct Applied {
    /// Of the memtable that took the batch.
    std::size_t memtable_bytes = 0;
    /// Of all the batches before it, since the store was opened.
    std::uint64_t bytes_before = 0;
  };
  Applied apply(const Batch& batch);
  Sequence visible() const { return visible_; }
  /// The caller sets its files.
  Snapshot snapshot() const;

  /// Makes the active memtable the frozen one, of which there must be none, and waits for the batches that
  /// are on their way into it.
  void freeze();

 private:
  void await_visible(Sequence sequence);
  /// The one before it must be visible.
  void make_visible(Sequence sequence);

  VersionSet& versions_;
  LogWriter& log_;
  /// It needs the log's Tail. The current version keeps it alive until it is flushed, which is after its last
  /// batch is visible.
  Memtable* active_;

  alignas(64) std::atomic<Sequence> visible_;
  std::atomic<std::size_t> sleepers_ = 0;
  std::mutex sleep_mutex_;
  std::condition_variable became_visible_;
};

}  // namespace sibila::store
