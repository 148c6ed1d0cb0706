#include "upgrade/old_store.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <span>

#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/merge_operator.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>

#include "base/log.h"
#include "upgrade/old_encoding.h"
#include "upgrade/old_files.h"

namespace sibila::upgrade {
namespace {

Result<> checked(const rocksdb::Status& status) {
  if (status.ok()) return {};
  std::string cause = status.ToString();
  if (!status.IsCorruption()) return fail(ErrorCode::kIo, "A stored file cannot be read. {}", cause);
  // For a table file that is missing, RocksDB gives the second name that it tried.
  if (const std::size_t ending = cause.find(".ldb:"); ending != std::string::npos)
    cause.replace(ending, 4, ".sst");
  return fail(ErrorCode::kIo, "A stored file is damaged. {}", cause);
}

/// Rows were written as merge operands.
class RecordMerge final : public rocksdb::MergeOperator {
 public:
  bool FullMergeV2(const MergeOperationInput& input, MergeOperationOutput* output) const override {
    std::span operands(input.operand_list);
    const rocksdb::Slice first = input.existing_value != nullptr ? *input.existing_value : operands.front();
    if (input.existing_value == nullptr) operands = operands.subspan(1);
    store::Record merged;
    store::Record next;
    if (!store::decode_record(first.ToStringView(), merged)) return false;
    for (const rocksdb::Slice& operand : operands) {
      if (!store::decode_record(operand.ToStringView(), next)) return false;
      merge_old_records(merged, next);
    }
    store::encode_record(merged, output->new_value);
    return true;
  }

  const char* Name() const override { return "sibila.Merge"; }
};

/// Writes nothing. Only RocksDB's messages name a damaged log, and this picks that name out.
class DamagedLogFinder final : public rocksdb::Logger {
 public:
  DamagedLogFinder() : Logger(rocksdb::InfoLogLevel::WARN_LEVEL) {}

  using Logger::Logv;
  void Logv(const char* format, va_list arguments) override {
    constexpr std::string_view kSign = ": dropping ";
    if (!path.empty() || !std::string_view(format).contains(kSign)) return;
    std::array<char, 4096> buffer{};
    std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
    std::string_view line(buffer.data());
    line = line.substr(0, line.find(kSign));
    // After the level and the place in RocksDB's source, which are in brackets.
    while (line.starts_with('[') && line.contains("] ")) line.remove_prefix(line.find("] ") + 2);
    path = line;
  }

  /// Empty if no log is damaged.
  std::string path;
};

std::vector<rocksdb::ColumnFamilyDescriptor> describe_families() {
  constexpr std::size_t kCacheBytes = 8 << 20;
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = rocksdb::NewLRUCache(kCacheBytes, 0);
  // They grow with the data, so they must not all stay in memory.
  table.cache_index_and_filter_blocks = true;
  rocksdb::ColumnFamilyOptions options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.merge_operator = std::make_shared<RecordMerge>();
  return {{rocksdb::kDefaultColumnFamilyName, options}, {"live", options}, {"dead", options}};
}

Result<> check_manifest(rocksdb::DB& database, const OldFiles& files) {
  std::uint64_t oldest_needed_log = 0;
  database.GetIntProperty(rocksdb::DB::Properties::kMinLogNumberToKeep, &oldest_needed_log);
  std::vector<rocksdb::LiveFileMetaData> tables;
  database.GetLiveFilesMetaData(&tables);
  std::set<std::uint64_t> numbers;
  for (const rocksdb::LiveFileMetaData& table : tables) numbers.insert(table.file_number);
  return files.check_last_flush(oldest_needed_log, numbers);
}

}  // namespace

OldStore::OldStore() = default;

OldStore::~OldStore() {
  for (rocksdb::ColumnFamilyHandle* handle : families_) database_->DestroyColumnFamilyHandle(handle);
}

Result<std::unique_ptr<OldStore>> OldStore::open(const std::filesystem::path& path, bool salvages) {
  const OldFiles files = TRY(OldFiles::list(path));
  if (!salvages) TRY(files.check_has_log());

  const auto damage = std::make_shared<DamagedLogFinder>();
  rocksdb::DBOptions options;
  options.info_log = damage;
  // A log may end in a torn record, which nobody was told of. Any other damage may cost acknowledged writes.
  options.wal_recovery_mode = salvages ? rocksdb::WALRecoveryMode::kPointInTimeRecovery
                                       : rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.max_file_opening_threads = 1;
  std::unique_ptr<OldStore> store(new OldStore);
#if ROCKSDB_MAJOR >= 10
  const rocksdb::Status status =
      rocksdb::DB::OpenForReadOnly(options, path, describe_families(), &store->families_, &store->database_);
#else
  rocksdb::DB* opened = nullptr;
  const rocksdb::Status status =
      rocksdb::DB::OpenForReadOnly(options, path, describe_families(), &store->families_, &opened);
  store->database_.reset(opened);
#endif
  if (!damage->path.empty() && !status.ok()) return damaged_log(damage->path, "is damaged");
  TRY(checked(status));
  if (!damage->path.empty()) log::warning("The writes after the damage in {} are lost", damage->path);
  TRY(check_manifest(*store->database_, files));
  store->last_written_ = files.last_written();
  return store;
}

Result<std::optional<Bytes>> OldStore::get(Family family, BytesView key) const {
  Bytes value;
  const rocksdb::Status status = database_->Get({}, families_[std::to_underlying(family)], key, &value);
  if (status.IsNotFound()) return std::nullopt;
  TRY(checked(status));
  return value;
}

struct OldStore::Cursor::State {
  Bytes upper;
  rocksdb::Slice bound{upper};
  std::unique_ptr<rocksdb::Iterator> iterator;
};

OldStore::Cursor::Cursor(const OldStore& store, Family family, Bytes upper)
    : state_(std::make_unique<State>(std::move(upper))) {
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &state_->bound;
  state_->iterator.reset(store.database_->NewIterator(options, store.families_[std::to_underlying(family)]));
}

OldStore::Cursor::~Cursor() = default;

Result<> OldStore::Cursor::seek(BytesView target) {
  state_->iterator->Seek(target);
  return checked(state_->iterator->status());
}

Result<> OldStore::Cursor::next() {
  state_->iterator->Next();
  return is_valid() ? Result<>() : checked(state_->iterator->status());
}

bool OldStore::Cursor::is_valid() const {
  return state_->iterator->Valid();
}

BytesView OldStore::Cursor::key() const {
  return state_->iterator->key().ToStringView();
}

BytesView OldStore::Cursor::value() const {
  return state_->iterator->value().ToStringView();
}

}  // namespace sibila::upgrade
