#include "storage/rocks_options.h"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <span>

#include <rocksdb/cache.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/merge_operator.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/table.h>
#include <rocksdb/utilities/table_properties_collectors.h>
#include <rocksdb/write_buffer_manager.h>

#include "storage/rocks_receipts.h"

namespace sibila::storage {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

class MergeAdapter final : public rocksdb::MergeOperator {
 public:
  explicit MergeAdapter(storage::Merge merge) : merge_(merge) {}

  bool FullMergeV2(const MergeOperationInput& input, MergeOperationOutput* output) const override {
    std::span operands(input.operand_list);
    const rocksdb::Slice first = input.existing_value != nullptr ? *input.existing_value : operands.front();
    if (input.existing_value == nullptr) operands = operands.subspan(1);
    // Most rows are written once, and are then read where they lie.
    if (operands.empty()) output->existing_operand = first;
    Bytes so_far;
    BytesView older = first.ToStringView();
    for (const rocksdb::Slice& operand : operands) {
      so_far.clear();
      if (!merge_(older, operand.ToStringView(), so_far)) return false;
      output->new_value.swap(so_far);
      older = output->new_value;
    }
    return true;
  }

  bool PartialMerge(const rocksdb::Slice& /*key*/, const rocksdb::Slice& left, const rocksdb::Slice& right,
                    std::string* merged, rocksdb::Logger* /*logger*/) const override {
    merged->clear();
    return merge_(left.ToStringView(), right.ToStringView(), *merged);
  }

  const char* Name() const override { return "sibila.Merge"; }

 private:
  storage::Merge merge_;
};

class DiscardFilter final : public rocksdb::CompactionFilter {
 public:
  explicit DiscardFilter(DiscardFilters::Ranges ranges) : ranges_(std::move(ranges)) {}

  Decision FilterV2(int /*level*/, const rocksdb::Slice& key, ValueType /*type*/,
                    const rocksdb::Slice& /*value*/, std::string* /*new_value*/,
                    std::string* skip_until) const override {
    auto range = ranges_.upper_bound(key.ToStringView());
    if (range == ranges_.begin() || key.ToStringView() >= (--range)->second) return Decision::kKeep;
    *skip_until = range->second;
    return Decision::kRemoveAndSkipUntil;
  }

  const char* Name() const override { return "sibila.Discard"; }

 private:
  DiscardFilters::Ranges ranges_;
};

rocksdb::BlockBasedTableOptions table_options(const std::shared_ptr<rocksdb::Cache>& cache) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = cache;
  // They grow with the data, so they must count against the budget.
  table.cache_index_and_filter_blocks = true;
  table.pin_l0_filter_and_index_blocks_in_cache = true;
  table.block_size = 16 * 1024;
  table.checksum = rocksdb::kXXH3;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  return table;
}

rocksdb::ColumnFamilyOptions row_family(Merge merge, const std::shared_ptr<rocksdb::Cache>& cache) {
  rocksdb::ColumnFamilyOptions options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table_options(cache)));
  options.merge_operator = std::make_shared<MergeAdapter>(merge);
  options.prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(kPrefixSize));
  options.compression = rocksdb::kLZ4Compression;
  options.bottommost_compression = rocksdb::kZSTD;
  options.level_compaction_dynamic_level_bytes = true;
  options.max_write_buffer_number = 3;
  options.table_properties_collector_factories.push_back(
      rocksdb::NewCompactOnDeletionCollectorFactory(10'000, 5'000, 0.5));
  return options;
}

}  // namespace

bool DiscardFilters::add(BytesView lower, BytesView upper) {
  const std::lock_guard lock(mutex_);
  return ranges_.emplace(lower, upper).second;
}

void DiscardFilters::remove(BytesView lower) {
  const std::lock_guard lock(mutex_);
  ranges_.erase(Bytes(lower));
}

std::unique_ptr<rocksdb::CompactionFilter> DiscardFilters::CreateCompactionFilter(
    const rocksdb::CompactionFilter::Context& /*context*/) {
  const std::lock_guard lock(mutex_);
  return ranges_.empty() ? nullptr : std::make_unique<DiscardFilter>(ranges_);
}

void RocksLogger::Logv(const char* format, va_list arguments) {
  constexpr std::string_view kSign = ": dropping ";
  if (!std::string_view(format).contains(kSign)) return;
  std::array<char, 4096> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  // After the level and the place in RocksDB's source, which are in brackets.
  std::string_view path = std::string_view(line.data()).substr(0, std::string_view(line.data()).find(kSign));
  while (path.starts_with('[') && path.contains("] ")) path.remove_prefix(path.find("] ") + 2);
  if (damaged_log_.empty()) damaged_log_ = path;
}

RocksSetup::RocksSetup(Merge merge, const FolderOptions& options) {
  const std::size_t write_buffer = std::clamp(options.memory / 8, 2 * kMebibyte, 64 * kMebibyte);
  // Few shards, since a file's filter must fit in one.
  cache = rocksdb::NewLRUCache(options.memory, 2);
  reserve = 4 * write_buffer;
  files = with_receipts(options.environment != nullptr ? *options.environment : *rocksdb::Env::Default());
  database.env = files.get();
  database.write_buffer_manager = std::make_shared<rocksdb::WriteBufferManager>(0, cache);
  // A log may end in a torn record, which nobody was told of. Any other damage may cost acknowledged writes.
  database.wal_recovery_mode = options.salvages ? rocksdb::WALRecoveryMode::kPointInTimeRecovery
                                                : rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  database.db_host_id = "";  // Or every file would bear this machine's name.
  database.manual_wal_flush = true;
  database.allow_concurrent_memtable_write = false;
  database.allow_fallocate = false;
  database.max_total_wal_size = 4 * write_buffer;
  database.max_file_opening_threads = 1;
  database.stats_dump_period_sec = 0;
  database.stats_persist_period_sec = 0;
  database.info_log = logger;
  database.listeners = {room, health};  // The first clears the errors that it deals with.

  rocksdb::ColumnFamilyOptions live = row_family(merge, cache);
  live.target_file_size_base = write_buffer;
  // Level 0 is merged with all of the next, so that level's size sets the room that a compaction needs.
  live.max_bytes_for_level_base = 4 * write_buffer;
  live.compaction_filter_factory = discards;
  rocksdb::ColumnFamilyOptions dead = live;
  dead.write_buffer_size = write_buffer / 4;
  live.write_buffer_size = write_buffer;
  live.memtable_factory = prefix_memtables(lookahead);
  live.memtable_prefix_bloom_size_ratio = 0.02;

  rocksdb::ColumnFamilyOptions metadata;
  metadata.table_factory = live.table_factory;
  metadata.write_buffer_size = 2 * kMebibyte;
  metadata.compression = rocksdb::kLZ4Compression;
  families = {{rocksdb::kDefaultColumnFamilyName, metadata}, {"live", live}, {"dead", dead}};
  // Writes are slowed for compactions, but never stopped: a DROP must get through while those are paused.
  for (rocksdb::ColumnFamilyDescriptor& family : families) {
    family.options.level0_stop_writes_trigger = 1 << 20;
    family.options.hard_pending_compaction_bytes_limit = 0;
  }
}

}  // namespace sibila::storage
