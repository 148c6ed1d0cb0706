#pragma once

#include <atomic>
#include <mutex>

#include <rocksdb/listener.h>

#include "storage/rocks_handles.h"

namespace sibila::storage {

/// Whether a RocksDB can take writes. After a failure nobody can tell what its log holds, so none is taken
/// until the memtables have been written out afresh: by RocksDB, within seconds of a full disk having room
/// again, or else at a restart.
class RocksHealth final : public rocksdb::EventListener {
 public:
  /// Null before it is closed.
  void watch(rocksdb::DB* database) { database_ = database; }

  bool is_stalled() const { return stalled_families_ > 0; }
  Result<> status() const;
  /// Of a write or a sync. Gives what its caller should say.
  Result<> note(const rocksdb::Status& outcome);
  bool has_recovered() const { return has_recovered_; }

  void OnStallConditionsChanged(const rocksdb::WriteStallInfo& info) override;
  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override;
  void OnErrorRecoveryEnd(const rocksdb::BackgroundErrorRecoveryInfo& info) override;
  void OnMemTableSealed(const rocksdb::MemTableInfo& info) override;

 private:
  void record(const rocksdb::Status& failure);
  std::atomic<rocksdb::DB*> database_ = nullptr;
  std::atomic<int> stalled_families_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::atomic<bool> has_recovered_ = false;
  mutable std::mutex mutex_;
  rocksdb::Status failure_;
};

}  // namespace sibila::storage
