#pragma once

#include <atomic>
#include <mutex>

#include <rocksdb/db.h>
#include <rocksdb/listener.h>
#include <rocksdb/sst_file_manager.h>

#include "base/result.h"

namespace sibila::storage {

/// Keeps room on the disk for flushes and compactions, and for the statements that make room.
///
/// A compaction that does not fit pauses them all, and clients' writes too. RocksDB would wait by itself, but
/// meanwhile it refuses the compaction that frees a dropped table, and 7.8 may refuse the DROP.
class RocksRoom final : public rocksdb::EventListener {
 public:
  /// Keeps `reserve` bytes, or a tenth of a small disk.
  void watch(const rocksdb::DB& database, std::uint64_t reserve);

  /// As of the last look().
  Result<> status() const;
  bool are_compactions_paused();
  /// Also resumes the compactions, if they fit by now.
  void look();
  /// For when they may need less than they did. The one under way may then fail without pausing them.
  void resume_compactions();

  void OnCompactionBegin(rocksdb::DB* database, const rocksdb::CompactionJobInfo& info) override;
  void OnCompactionCompleted(rocksdb::DB* database, const rocksdb::CompactionJobInfo& info) override;
  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override;

 private:
  /// Pauses the compactions, or with 0 resumes them.
  void await(std::uint64_t bytes);

  std::atomic<bool> is_short_ = false;
  std::mutex mutex_;
  rocksdb::Env* environment_ = nullptr;
  std::string path_;
  std::shared_ptr<rocksdb::SstFileManager> files_;
  std::uint64_t reserve_ = 0;
  std::uint64_t awaited_ = 0;
  bool is_compaction_outdated_ = false;  ///< One runs at a time.
};

}  // namespace sibila::storage
