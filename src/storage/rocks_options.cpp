#include "storage/rocks_options.h"

#include <algorithm>
#include <cstdarg>

#include <rocksdb/cache.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/merge_operator.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/table.h>
#include <rocksdb/utilities/table_properties_collectors.h>

#include "base/log.h"

namespace sibila::storage {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

class MergeAdapter final : public rocksdb::AssociativeMergeOperator {
 public:
  explicit MergeAdapter(storage::Merge merge) : merge_(merge) {}

  bool Merge(const rocksdb::Slice& /*key*/, const rocksdb::Slice* existing, const rocksdb::Slice& operand,
             std::string* merged, rocksdb::Logger* /*logger*/) const override {
    merged->clear();
    if (existing != nullptr) return merge_(existing->ToStringView(), operand.ToStringView(), *merged);
    merged->assign(operand.data(), operand.size());
    return true;
  }

  const char* Name() const override { return "sibila.Merge"; }

 private:
  storage::Merge merge_;
};

class DiscardFilter final : public rocksdb::CompactionFilter {
 public:
  DiscardFilter(Bytes lower, Bytes upper) : lower_(std::move(lower)), upper_(std::move(upper)) {}

  Decision FilterV2(int /*level*/, const rocksdb::Slice& key, ValueType /*type*/,
                    const rocksdb::Slice& /*value*/, std::string* /*new_value*/,
                    std::string* skip_until) const override {
    if (key.ToStringView() < lower_ || key.ToStringView() >= upper_) return Decision::kKeep;
    *skip_until = upper_;
    return Decision::kRemoveAndSkipUntil;
  }

  const char* Name() const override { return "sibila.Discard"; }

 private:
  Bytes lower_;
  Bytes upper_;
};

/// Failures reach the log through StallListener and through the calls that they fail.
class SilentLogger final : public rocksdb::Logger {
 public:
  SilentLogger() : Logger(rocksdb::InfoLogLevel::HEADER_LEVEL) {}

  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::ColumnFamilyOptions row_family(Merge merge, const std::shared_ptr<rocksdb::Cache>& cache) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = cache;
  table.block_size = 16 * 1024;
  table.checksum = rocksdb::kXXH3;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));

  rocksdb::ColumnFamilyOptions options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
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

void DiscardFilters::set_range(BytesView lower, BytesView upper) {
  const std::lock_guard lock(mutex_);
  lower_ = lower;
  upper_ = upper;
}

std::unique_ptr<rocksdb::CompactionFilter> DiscardFilters::CreateCompactionFilter(
    const rocksdb::CompactionFilter::Context& /*context*/) {
  const std::lock_guard lock(mutex_);
  return upper_.empty() ? nullptr : std::make_unique<DiscardFilter>(lower_, upper_);
}

void StallListener::OnStallConditionsChanged(const rocksdb::WriteStallInfo& info) {
  const auto weight = [](rocksdb::WriteStallCondition state) {
    return state == rocksdb::WriteStallCondition::kNormal ? 0 : 1;
  };
  stalled_families_ += weight(info.condition.cur) - weight(info.condition.prev);
}

void StallListener::OnBackgroundError(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status* error) {
  log::error("Storage failed: {}", error->ToString());
}

RocksSetup::RocksSetup(Merge merge, std::size_t memory) {
  const std::size_t write_buffer = std::clamp(memory / 16, 2 * kMebibyte, 64 * kMebibyte);
  database.create_if_missing = true;
  database.create_missing_column_families = true;
  database.manual_wal_flush = true;
  database.allow_concurrent_memtable_write = false;
  database.allow_fallocate = false;
  database.max_total_wal_size = 4 * write_buffer;
  database.max_file_opening_threads = 1;
  database.stats_dump_period_sec = 0;
  database.stats_persist_period_sec = 0;
  database.info_log = std::make_shared<SilentLogger>();
  database.listeners.push_back(stalls);

  rocksdb::ColumnFamilyOptions live = row_family(merge, rocksdb::NewLRUCache(memory * 3 / 4));
  live.compaction_filter_factory = discards;
  rocksdb::ColumnFamilyOptions dead = live;
  dead.write_buffer_size = write_buffer / 4;
  live.write_buffer_size = write_buffer;
  // Rows of a partition tend to arrive in order, so the last place of insertion is a good guess.
  live.memtable_insert_with_hint_prefix_extractor = live.prefix_extractor;
  live.memtable_prefix_bloom_size_ratio = 0.02;
  live.memtable_whole_key_filtering = true;

  rocksdb::ColumnFamilyOptions metadata;
  metadata.write_buffer_size = 2 * kMebibyte;
  metadata.compression = rocksdb::kLZ4Compression;
  families = {{rocksdb::kDefaultColumnFamilyName, metadata}, {"live", live}, {"dead", dead}};
}

}  // namespace sibila::storage
