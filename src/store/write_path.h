#pragma once

#include <condition_variable>

#include "store/version_set.h"

namespace sibila::store {

/// Takes batches from any number of threads into the log and the active memtable.
///
///     1. under a lock   takes the next sequence, and copies the batch to the log's buffer
///     2. no lock        adds its records to the memtable, beside other threads
///     3. in turn        adds its deletions, and makes its sequence visible
///
/// Invariant: every batch up to the visible sequence is wholly in the memtables or the runs. Readers ignore
/// later revisions, so they see each batch whole or not at all.
class WritePath {
 public:
  WritePath(VersionSet& versions, LogWriter& log, Sequence last);

  /// Gives the size of the memtable that took the batch.
  std::size_t apply(const Batch& batch);
  Sequence visible() const { return visible_; }
  /// The caller sets its files.
  Snapshot snapshot() const;

  /// Makes the active memtable the frozen one, of which there must be none, and waits for the batches that
  /// are on their way into it.
  void freeze();

 private:
  VersionSet& versions_;
  LogWriter& log_;

  std::mutex order_mutex_;
  Sequence last_;
  /// The current version keeps it alive until it is flushed, which is after its last batch is visible.
  Memtable* active_;

  std::mutex visible_mutex_;
  std::condition_variable became_visible_;
  std::atomic<Sequence> visible_;
};

}  // namespace sibila::store
