#include "storage/rocks.h"

#include <rocksdb/convenience.h>
#include <rocksdb/version.h>
#include <rocksdb/write_batch.h>

#include "base/log.h"
#include "storage/folder.h"
#include "storage/merge_counts.h"
#include "storage/rocks_options.h"

namespace sibila::storage {
namespace {

using Handles = std::vector<rocksdb::ColumnFamilyHandle*>;

Result<> checked(const rocksdb::Status& status) {
  if (status.ok()) return {};
  if (status.IsIncomplete() && !status.IsManualCompactionPaused()) return cold();
  return fail(ErrorCode::kIo, "Storage failed: {}", status.ToString());
}

rocksdb::ColumnFamilyHandle* handle_of(const Handles& handles, Family family) {
  return handles[static_cast<std::size_t>(family)];
}

class RocksCursor final : public Cursor {
 public:
  RocksCursor(rocksdb::DB& database, rocksdb::ColumnFamilyHandle* family, rocksdb::ReadOptions options) {
    options.iterate_lower_bound = &lower_slice_;
    options.iterate_upper_bound = &upper_slice_;
    iterator_.reset(database.NewIterator(options, family));
  }

  void seek(BytesView lower, BytesView upper) override {
    confine(lower, upper);
    iterator_->Seek(lower_slice_);
  }

  void seek_last(BytesView lower, BytesView upper) override {
    confine(lower, upper);
    iterator_->SeekForPrev(upper_slice_);
  }

  void next() override { iterator_->Next(); }
  void previous() override { iterator_->Prev(); }
  bool valid() const override { return iterator_->Valid(); }
  Result<> status() const override { return checked(iterator_->status()); }
  BytesView key() const override { return iterator_->key().ToStringView(); }
  BytesView value() const override { return iterator_->value().ToStringView(); }

 private:
  void confine(BytesView lower, BytesView upper) {
    lower_slice_ = lower_.assign(lower);
    upper_slice_ = upper_.assign(upper);
  }

  Bytes lower_;
  Bytes upper_;
  rocksdb::Slice lower_slice_;
  rocksdb::Slice upper_slice_;
  std::unique_ptr<rocksdb::Iterator> iterator_;
};

class RocksView final : public View {
 public:
  RocksView(rocksdb::DB& database, const Handles& handles, const rocksdb::Snapshot* snapshot)
      : database_(database), handles_(handles), snapshot_(snapshot) {}
  ~RocksView() override { database_.ReleaseSnapshot(snapshot_); }

  Result<bool> get(Family family, BytesView key, Bytes& value) override {
    const rocksdb::Status status = database_.Get(options(), handle_of(handles_, family), key, &value);
    if (status.IsNotFound()) return false;
    TRY(checked(status));
    return true;
  }

  std::unique_ptr<Cursor> cursor(Family family, Reach reach) override {
    rocksdb::ReadOptions how = options();
    how.total_order_seek = reach != Reach::kPrefix;
    how.fill_cache = reach != Reach::kBulk;
    return std::make_unique<RocksCursor>(database_, handle_of(handles_, family), how);
  }

 private:
  rocksdb::ReadOptions options() const {
    rocksdb::ReadOptions how;
    how.snapshot = snapshot_;
    how.read_tier = may_block ? rocksdb::kReadAllTier : rocksdb::kBlockCacheTier;
    how.ignore_range_deletions = true;  // None is ever written.
    return how;
  }

  rocksdb::DB& database_;
  const Handles& handles_;
  const rocksdb::Snapshot* snapshot_;
};

class Rocks final : public Storage {
 public:
  Rocks(Folder folder, Merge merge, std::size_t memory) : folder_(std::move(folder)), setup_(merge, memory) {}

  ~Rocks() override {
    if (!database_) return;
    // A flush spares the next start from replaying the log.
    if (const Result<> flushed = flush(); !flushed) log::error("{}", flushed.error().message);
    for (rocksdb::ColumnFamilyHandle* handle : handles_) database_->DestroyColumnFamilyHandle(handle);
  }

  Result<> open() {
#if ROCKSDB_MAJOR >= 10
    return checked(
        rocksdb::DB::Open(setup_.database, folder_.store_path(), setup_.families, &handles_, &database_));
#else
    rocksdb::DB* opened = nullptr;
    TRY(checked(
        rocksdb::DB::Open(setup_.database, folder_.store_path(), setup_.families, &handles_, &opened)));
    database_.reset(opened);
    return {};
#endif
  }

  std::unique_ptr<View> snapshot() override {
    return std::make_unique<RocksView>(*database_, handles_, database_->GetSnapshot());
  }

  std::unique_ptr<View> latest() override {
    return std::make_unique<RocksView>(*database_, handles_, nullptr);
  }

  Result<> write(const Batch& batch) override {
    rocksdb::WriteBatch native(batch.byte_size() + 64);
    rocksdb::Status status;
    std::vector<std::pair<rocksdb::ColumnFamilyHandle*, BytesView>> due;
    batch.for_each([&](Batch::Operation operation, Family family, BytesView key, BytesView value) {
      if (!status.ok()) return;
      rocksdb::ColumnFamilyHandle* handle = handle_of(handles_, family);
      switch (operation) {
        case Batch::Operation::kPut: status = native.Put(handle, key, value); break;
        case Batch::Operation::kMerge:
          status = native.Merge(handle, key, value);
          if (merge_counts_.is_due(key)) due.emplace_back(handle, key);
          break;
        case Batch::Operation::kErase: status = native.Delete(handle, key); break;
      }
    });
    TRY(checked(status.ok() ? database_->Write({}, &native) : status));
    for (const auto& [handle, key] : due) fold_operands(handle, key);
    return {};
  }

  Result<> flush_log() override { return checked(database_->FlushWAL(false)); }
  Result<> sync() override { return checked(database_->FlushWAL(true)); }
  bool is_stalled() const override { return setup_.stalls->is_stalled(); }

  std::uint64_t size_of(Family family) override {
    using Properties = rocksdb::DB::Properties;
    std::uint64_t in_files = 0;
    std::uint64_t in_memory = 0;
    database_->GetIntProperty(handle_of(handles_, family), Properties::kLiveSstFilesSize, &in_files);
    database_->GetIntProperty(handle_of(handles_, family), Properties::kCurSizeAllMemTables, &in_memory);
    return in_files + in_memory;
  }

  Result<> flush() override {
    rocksdb::FlushOptions options;
    options.allow_write_stall = true;
    TRY(sync());
    return checked(database_->Flush(options, handles_));
  }

  Result<> discard(Family family, BytesView lower, BytesView upper) override {
    const rocksdb::Slice first(lower);
    const rocksdb::Slice last(upper);
    rocksdb::ColumnFamilyHandle* handle = handle_of(handles_, family);
    TRY(checked(rocksdb::DeleteFilesInRange(database_.get(), handle, &first, &last, false)));
    rocksdb::CompactRangeOptions options;
    options.exclusive_manual_compaction = false;
    options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
    setup_.discards->set_range(lower, upper);
    const rocksdb::Status status = database_->CompactRange(options, handle, &first, &last);
    setup_.discards->set_range({}, {});
    return checked(status);
  }

  void cancel_discards() override { database_->DisableManualCompaction(); }

 private:
  /// Stores the key's merged value over its operands. If that needs the disk it is left, until a read has
  /// cached it.
  void fold_operands(rocksdb::ColumnFamilyHandle* family, BytesView key) {
    rocksdb::ReadOptions cached;
    cached.read_tier = rocksdb::kBlockCacheTier;
    Bytes value;
    if (database_->Get(cached, family, key, &value).ok())
      database_->Put({}, family, key, value).PermitUncheckedError();
  }

  MergeCounts merge_counts_;
  Folder folder_;
  RocksSetup setup_;
  Handles handles_;
  std::unique_ptr<rocksdb::DB> database_;
};

}  // namespace

Result<std::unique_ptr<Storage>> open_folder(const std::filesystem::path& path, Merge merge,
                                             std::size_t memory) {
  auto rocks = std::make_unique<Rocks>(TRY(Folder::claim(path)), merge, memory);
  TRY(rocks->open());
  return rocks;
}

}  // namespace sibila::storage
