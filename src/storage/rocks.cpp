#include "storage/rocks.h"

#include <rocksdb/convenience.h>
#include <rocksdb/version.h>
#include <rocksdb/write_batch.h>

#include "base/log.h"
#include "storage/cached_view.h"
#include "storage/folder.h"
#include "storage/merge_counts.h"
#include "storage/rocks_options.h"
#include "storage/rocks_receipts.h"
#include "storage/rocks_view.h"

namespace sibila::storage {
namespace {

using namespace std::chrono_literals;
using Properties = rocksdb::DB::Properties;
using Steady = std::chrono::steady_clock;

/// Erased keys take space and time until a flush shows them to the compactions. One follows when the erasing
/// has paused: briefly after many, and for long after a few.
constexpr std::uint64_t kManyErasures = 10'000;
constexpr Steady::duration kPauseAfterMany = 150ms;
constexpr Steady::duration kPauseAfterFew = 5min;
constexpr Steady::duration kPruneInterval = 30s;
constexpr std::size_t kBytesBetweenLooksAtRoom = 1 << 20;

class Rocks final : public Storage {
 public:
  Rocks(Folder folder, Merge merge, const FolderOptions& options)
      : folder_(std::move(folder)),
        setup_(merge, options),
        health_(*setup_.health),
        room_(*setup_.room),
        runs_(options.memory / 2, [this, memory = options.memory](std::size_t taken) {
          setup_.cache->SetCapacity(memory - taken);
        }) {}

  ~Rocks() override {
    gaps_.stop();
    if (!rocks_.database) return;
    // A flush spares the next start from replaying the log.
    if (const Result<> flushed = flush(); !flushed) log::error("{}", flushed.error().message);
    health_.watch(nullptr);
    for (rocksdb::ColumnFamilyHandle* handle : rocks_.families)
      rocks_.database->DestroyColumnFamilyHandle(handle);
  }

  Result<> open(bool salvages) {
    setup_.database.create_if_missing = setup_.database.create_missing_column_families = folder_.is_new();
    if (!folder_.is_new()) TRY(check_store(setup_.database, setup_.families, folder_.store_path(), salvages));
#if ROCKSDB_MAJOR >= 10
    const rocksdb::Status status = rocksdb::DB::Open(setup_.database, folder_.store_path(), setup_.families,
                                                     &rocks_.families, &rocks_.database);
#else
    rocksdb::DB* opened = nullptr;
    const rocksdb::Status status =
        rocksdb::DB::Open(setup_.database, folder_.store_path(), setup_.families, &rocks_.families, &opened);
    rocks_.database.reset(opened);
#endif
    const std::string damaged = setup_.logger->damaged_log();
    if (!damaged.empty() && !status.ok()) return damaged_log(damaged, "is damaged");
    TRY(checked(status));
    if (!damaged.empty()) log::warning("The writes after the damage in {} are lost", damaged);
    TRY(folder_.finish_opening());
    health_.watch(rocks_.database.get());
    room_.watch(*rocks_.database, setup_.reserve);
    room_.look();
    return {};
  }

  std::unique_ptr<View> snapshot() override {
    const RunCache::Epoch epoch = runs_.epoch();
    return cached_view(views_.snapshot(), runs_, epoch);
  }
  std::unique_ptr<View> latest() override { return views_.latest(); }

  Result<> write(const Batch& batch) override {
    TRY(health_.status());
    rocksdb::WriteBatch native(batch.byte_size() + 64);
    rocksdb::Status status;
    std::vector<std::pair<rocksdb::ColumnFamilyHandle*, BytesView>> due;
    std::uint64_t erasures = 0;
    batch.for_each([&](Batch::Operation operation, Family family, BytesView key, BytesView value) {
      if (!status.ok()) return;
      rocksdb::ColumnFamilyHandle* handle = rocks_.of(family);
      switch (operation) {
        case Batch::Operation::kPut: status = native.Put(handle, key, value); break;
        case Batch::Operation::kMerge: status = native.Merge(handle, key, value); break;
        case Batch::Operation::kErase:
          status = native.Delete(handle, key);
          erasures += family == Family::kMetadata ? 0 : 1;
      }
    });
    TRY(checked(status));
    // A short loop of its own, in which the processor overlaps the misses of its cache.
    setup_.lookahead.clear();
    batch.for_each([&](Batch::Operation operation, Family family, BytesView key, BytesView /*value*/) {
      if (family == Family::kLive) setup_.lookahead.expect(key);
      if (operation == Batch::Operation::kMerge && merge_counts_.is_due(key))
        due.emplace_back(rocks_.of(family), key);
    });
    const auto lock = gaps_.admit(batch);
    runs_.begin_write(batch);
    status = rocks_.database->Write({}, &native);
    runs_.end_write();
    TRY(health_.note(status));
    if (erasures >= GapKeeper::kErasuresWorthASurvey) gaps_.note_erasures(batch);
    for (const auto& [handle, key] : due) fold_operands(handle, key);
    erasures_ += erasures;
    written_since_look_ += batch.byte_size();
    if (written_since_look_ > kBytesBetweenLooksAtRoom) {
      written_since_look_ = 0;
      room_.look();
    }
    return {};
  }

  Result<> flush_log() override { return write_log(false); }
  Result<> sync() override { return write_log(true); }
  bool is_stalled() const override { return health_.is_stalled(); }

  Result<> check_room() const override {
    TRY(health_.status());
    return room_.status();
  }

  Usage usage() override {
    return {.markers_passed = views_.markers_passed, .cached_bytes = setup_.cache->GetUsage() + runs_.size()};
  }

  std::uint64_t size_of(Family family) override {
    return property_of(family, Properties::kLiveSstFilesSize) +
           property_of(family, Properties::kCurSizeAllMemTables);
  }

  Result<> flush() override { return start_flush(true); }

  void tidy() override {
    room_.look();
    const Steady::time_point now = Steady::now();
    if (now - pruned_at_ > kPruneInterval) {
      pruned_at_ = now;
      gaps_.prune();
      runs_.prune();
    }
    const std::uint64_t erasures = erasures_;
    if (std::exchange(erasures_seen_, erasures) != erasures) erased_at_ = now;
    const std::uint64_t unflushed = erasures - erasures_flushed_;
    if (unflushed > 0 &&
        now - erased_at_ >
            (unflushed >= kManyErasures || !room_.status() ? kPauseAfterMany : kPauseAfterFew) &&
        start_flush(false))
      erasures_flushed_ = erasures;
  }

  Result<> discard(Family family, BytesView lower, BytesView upper) override {
    const rocksdb::Slice first(lower);
    const rocksdb::Slice last(upper);
    rocksdb::ColumnFamilyHandle* handle = rocks_.of(family);
    // It stays if this fails, so that no other compaction spends room on these keys.
    const bool is_new = setup_.discards->add(lower, upper);
    const std::uint64_t size_before = property_of(family, Properties::kLiveSstFilesSize);
    // First, as it needs no room.
    TRY(checked(rocksdb::DeleteFilesInRange(rocks_.database.get(), handle, &first, &last, false)));
    if (is_new || property_of(family, Properties::kLiveSstFilesSize) < size_before)
      room_.resume_compactions();
    room_.look();
    // Or each try would leave more small files that nothing merges.
    if (room_.are_compactions_paused()) return checked(rocksdb::Status::CompactionTooLarge());
    // All families, or the log that holds the keys would stay.
    TRY(flush());
    rocksdb::CompactRangeOptions options;
    options.exclusive_manual_compaction = false;
    options.allow_write_stall = true;  // Or it would wait for compactions that may be paused.
    options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
    TRY(checked(rocks_.database->CompactRange(options, handle, &first, &last)));
    setup_.discards->remove(lower);
    return {};
  }

  void cancel_discards() override { rocks_.database->DisableManualCompaction(); }

 private:
  std::uint64_t property_of(Family family, const std::string& name) const {
    std::uint64_t value = 0;
    rocks_.database->GetIntProperty(rocks_.of(family), name, &value);
    return value;
  }

  Result<> write_log(bool syncs) {
    TRY(health_.status());
    TRY(health_.note(rocks_.database->FlushWAL(syncs)));
    // A sync of an earlier log may have failed meanwhile, on another thread.
    return health_.status();
  }

  Result<> start_flush(bool waits) {
    rocksdb::FlushOptions options;
    options.allow_write_stall = true;
    options.wait = waits;
    TRY(sync());
    TRY(checked(rocks_.database->Flush(options, rocks_.families)));
    // Once it has recovered from a full disk, RocksDB 7.8 no longer waits by itself.
    for (int pauses = 0;
         waits && health_.has_recovered() && pauses < 10'000 && is_flushing() && health_.status(); ++pauses)
      std::this_thread::sleep_for(1ms);
    return health_.status();
  }

  bool is_flushing() const {
    std::uint64_t sealed = 0;
    rocks_.database->GetAggregatedIntProperty(Properties::kNumImmutableMemTable, &sealed);
    return sealed > 0;
  }

  /// Stores the key's merged value over its operands. If that needs the disk it is left, until a read has
  /// cached it.
  void fold_operands(rocksdb::ColumnFamilyHandle* family, BytesView key) const {
    rocksdb::ReadOptions cached;
    cached.read_tier = rocksdb::kBlockCacheTier;
    Bytes value;
    if (rocks_.database->Get(cached, family, key, &value).ok())
      rocks_.database->Put({}, family, key, value).PermitUncheckedError();
  }

  Folder folder_;
  RocksSetup setup_;
  RocksHealth& health_;
  RocksRoom& room_;
  RunCache runs_;
  RocksHandles rocks_;
  GapKeeper gaps_{rocks_};
  RocksViews views_{rocks_, gaps_};
  std::atomic<std::uint64_t> erasures_ = 0;

  // The writer's own.
  MergeCounts merge_counts_;
  std::size_t written_since_look_ = 0;

  // Those of tidy().
  std::uint64_t erasures_seen_ = 0;
  std::uint64_t erasures_flushed_ = 0;
  Steady::time_point erased_at_;
  Steady::time_point pruned_at_;
};

}  // namespace

Result<std::unique_ptr<Storage>> open_folder(const std::filesystem::path& path, Merge merge,
                                             const FolderOptions& options) {
  auto rocks = std::make_unique<Rocks>(TRY(Folder::claim(path)), merge, options);
  TRY(rocks->open(options.salvages));
  return rocks;
}

}  // namespace sibila::storage
