#pragma once

#include <atomic>
#include <mutex>

#include <rocksdb/listener.h>

#include "storage/rocks_handles.h"

namespace sibila::storage {

/// Keeps room on the disk for flushes and compactions, and for the statements that make room.
///
/// A compaction that does not fit pauses them all, and its size is what is kept free from then on. RocksDB
/// would wait too, but once 7.8 has recovered from a full disk it refuses even a DROP's write meanwhile.
class RocksRoom final : public rocksdb::EventListener {
 public:
  /// Keeps `reserve` bytes, or a tenth of a small disk.
  void watch(const RocksHandles& rocks, std::uint64_t reserve);
  /// Before the database is closed.
  void stop();

  /// As of the last look().
  Result<> status() const;
  void look();

  bool has_paused_compactions() const { return awaited_ > 0; }
  /// These two block.
  void resume_compactions();
  void resume_compactions_if_they_fit();

  void OnCompactionCompleted(rocksdb::DB* database, const rocksdb::CompactionJobInfo& info) override;
  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override;

 private:
  std::uint64_t free_bytes() const;
  void await(std::uint64_t bytes);

  const RocksHandles* rocks_ = nullptr;
  std::uint64_t reserve_ = 0;
  std::atomic<std::uint64_t> awaited_ = 0;
  std::atomic<bool> is_short_ = false;
  std::mutex pausing_;
  bool may_pause_ = false;
};

}  // namespace sibila::storage
