#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include <rocksdb/compaction_filter.h>
#include <rocksdb/db.h>

#include "storage/rocks.h"
#include "storage/rocks_health.h"
#include "storage/rocks_memtable.h"
#include "storage/rocks_room.h"

/// How RocksDB is set up, and the callbacks that it is given.
namespace sibila::storage {

/// Has compactions leave out ranges of keys. It stands in for RocksDB's range delete, which every read would
/// have to look for.
class DiscardFilters final : public rocksdb::CompactionFilterFactory {
 public:
  /// Upper ends by lower ends. They do not overlap.
  using Ranges = std::map<Bytes, Bytes, std::less<>>;

  /// For the compactions that start from now on. False if it was there.
  bool add(BytesView lower, BytesView upper);
  void remove(BytesView lower);

  std::unique_ptr<rocksdb::CompactionFilter> CreateCompactionFilter(
      const rocksdb::CompactionFilter::Context& context) override;
  const char* Name() const override { return "sibila.Discard"; }

 private:
  std::mutex mutex_;
  Ranges ranges_;
};

/// Says nothing: failures reach the log through RocksHealth and through the calls that they fail. But only
/// RocksDB's messages name a damaged write-ahead log.
class RocksLogger final : public rocksdb::Logger {
 public:
  RocksLogger() : Logger(rocksdb::InfoLogLevel::WARN_LEVEL) {}

  /// Its path, once the database has been opened or has failed to be. Empty if there is none.
  std::string damaged_log() const { return damaged_log_; }

  using Logger::Logv;
  void Logv(const char* format, va_list arguments) override;

 private:
  std::string damaged_log_;
};

struct RocksSetup {
  RocksSetup(Merge merge, const FolderOptions& options);

  std::unique_ptr<rocksdb::Env> files;
  std::shared_ptr<DiscardFilters> discards = std::make_shared<DiscardFilters>();
  std::shared_ptr<RocksHealth> health = std::make_shared<RocksHealth>();
  std::shared_ptr<RocksRoom> room = std::make_shared<RocksRoom>();
  std::shared_ptr<RocksLogger> logger = std::make_shared<RocksLogger>();
  std::shared_ptr<rocksdb::Cache> cache;
  Lookahead lookahead;  ///< The writer's own.
  /// The room on disk that flushes and compactions may need at once.
  std::uint64_t reserve = 0;
  rocksdb::DBOptions database;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;  ///< In the order of Family.
};

}  // namespace sibila::storage
