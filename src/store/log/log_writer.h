#pragma once

#include <atomic>
#include <mutex>

#include "base/brief_mutex.h"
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
      : synced_(last),
        file_(std::move(file)),
        bytes_(earlier_bytes + file_.length - kLogHeaderSize),
        written_(last),
        appended_(last) {}

  /// While one lives, no other thread appends.
  class Tail {
   public:
    struct Appended {
      Sequence sequence = 0;
      /// Of all the batches that this writer has been given before it.
      std::uint64_t bytes_before = 0;
    };

    explicit Tail(LogWriter& log) : log_(log), lock_(log.append_mutex_) {}

    Sequence last() const { return log_.appended_.load(std::memory_order_relaxed); }
    /// `batch_checksum` is that of its bytes.
    Appended append(const Batch& batch, std::uint64_t batch_checksum);

   private:
    LogWriter& log_;
    const std::lock_guard<BriefMutex> lock_;
  };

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

  // Every batch reads the first, and changes the last group. So each group has cache lines of its own.
  std::atomic<bool> has_failed_ = false;

  alignas(64) std::mutex sync_mutex_;
  std::atomic<Sequence> synced_;

  alignas(64) BriefMutex write_mutex_;
  /// Changing it to another file needs both of those mutexes. Its next mark needs only the first.
  LogFile file_;
  Bytes unwritten_;
  std::atomic<std::uint64_t> bytes_;
  Sequence written_;

  alignas(64) mutable BriefMutex append_mutex_;
  std::atomic<Sequence> appended_;
  std::uint64_t bytes_appended_ = 0;
  Bytes buffer_;
  Result<> status_;
  bool is_failure_final_ = false;
};

}  // namespace sibila::store
