#pragma once

#include <atomic>
#include <mutex>

#include "store/batch.h"
#include "store/log/format.h"

namespace sibila::store {

/// Makes a file with no entries, and syncs it, but not its name.
Result<LogFile> create_log_file(disk::FileSystem& disk, std::uint64_t number);

/// The end of the log. Safe to share between threads.
///
/// An entry goes through three stages, each under a lock of its own, so that no stage waits for a later one:
/// appended to a buffer, written to the file, and synced.
class LogWriter {
 public:
  /// All the batches up to `last` are synced. `earlier_bytes` are those of the entries in the files before
  /// it.
  LogWriter(LogFile file, Sequence last, std::uint64_t earlier_bytes = 0)
      : file_(std::move(file)),
        bytes_(earlier_bytes + file_.length - kLogHeaderSize),
        appended_(last),
        written_(last),
        synced_(last) {}

  /// Sequences must follow each other. `batch_checksum` is that of its bytes.
  void append(Sequence sequence, const Batch& batch, std::uint64_t batch_checksum);
  /// What a failed write could not store stays in the buffer, and the next one tries again.
  Result<> write();
  /// Also writes. Once the file has failed a sync, this always fails.
  Result<> sync();
  /// Later writes go to `next`. The file before it is synced before any of those are.
  Result<> switch_to(LogFile next);

  /// The last failure of write() or sync(), unless it has been overcome.
  Result<> status() const;
  Sequence synced() const { return synced_; }
  /// Of the entries that have been written since the last switch.
  std::uint64_t bytes() const { return bytes_; }

 private:
  /// Needs the sync mutex.
  Result<> sync_file(LogFile& file, std::uint64_t length, Sequence through);
  Result<> set_status(Result<> status, bool is_final = false);

  std::mutex sync_mutex_;

  std::mutex write_mutex_;
  /// Changing it to another file needs both of those mutexes. Its next mark needs only the first.
  LogFile file_;
  Bytes unwritten_;
  std::atomic<std::uint64_t> bytes_;

  mutable std::mutex append_mutex_;
  Bytes buffer_;
  Sequence appended_;
  Result<> status_;
  std::atomic<bool> has_failed_ = false;
  bool is_failure_final_ = false;

  Sequence written_;
  std::atomic<Sequence> synced_;
};

}  // namespace sibila::store
