#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include <rocksdb/compaction_filter.h>
#include <rocksdb/db.h>
#include <rocksdb/listener.h>

#include "storage/storage.h"

/// How RocksDB is set up, and the callbacks that it is given.
namespace sibila::storage {

/// Has compactions leave out a range of keys. It stands in for RocksDB's range delete, which aborts in 7.8
/// when the memtable takes insert hints.
class DiscardFilters final : public rocksdb::CompactionFilterFactory {
 public:
  /// For the compactions that start from now on.
  void set_range(BytesView lower, BytesView upper);

  std::unique_ptr<rocksdb::CompactionFilter> CreateCompactionFilter(
      const rocksdb::CompactionFilter::Context& context) override;
  const char* Name() const override { return "sibila.Discard"; }

 private:
  std::mutex mutex_;
  Bytes lower_;
  Bytes upper_;
};

class StallListener final : public rocksdb::EventListener {
 public:
  bool is_stalled() const { return stalled_families_ > 0; }

  void OnStallConditionsChanged(const rocksdb::WriteStallInfo& info) override;
  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override;

 private:
  std::atomic<int> stalled_families_ = 0;
};

struct RocksSetup {
  RocksSetup(Merge merge, std::size_t memory);

  std::shared_ptr<DiscardFilters> discards = std::make_shared<DiscardFilters>();
  std::shared_ptr<StallListener> stalls = std::make_shared<StallListener>();
  rocksdb::DBOptions database;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;  ///< In the order of Family.
};

}  // namespace sibila::storage
