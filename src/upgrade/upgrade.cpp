#include "upgrade/upgrade.h"

#include <chrono>

#include "base/log.h"
#include "disk/real_file_system.h"
#include "replica/replica.h"
#include "upgrade/comparison.h"
#include "upgrade/new_store.h"
#include "upgrade/old_metadata.h"

namespace sibila::upgrade {
namespace {

using Steady = std::chrono::steady_clock;

/// Passes a table on, and logs how far it has come. Tokens are uniform, so they tell.
class ProgressLog final : public TableSink {
 public:
  ProgressLog(TableSink& sink, std::string task) : sink_(sink), task_(std::move(task)) {
    log::info("{}", task_);
  }

  Result<> add_row(const store::Key& key, const store::Record& record) override {
    note(key.token);
    return sink_.add_row(key, record);
  }
  Result<> add_deletion(const store::Fragment& fragment) override {
    note(fragment.start.token);
    return sink_.add_deletion(fragment);
  }

 private:
  void note(ring::Token token) {
    constexpr std::uint64_t kEntriesBetweenLooks = 1024;
    constexpr std::chrono::seconds kInterval{10};
    if (++entries_ % kEntriesBetweenLooks != 0 || Steady::now() - logged_at_ < kInterval) return;
    logged_at_ = Steady::now();
    const std::uint64_t percent = static_cast<std::uint64_t>(token ^ ring::kMinToken) / (UINT64_MAX / 100);
    log::info("{}: {} rows, about {}%", task_, entries_, percent);
  }

  TableSink& sink_;
  const std::string task_;
  std::uint64_t entries_ = 0;
  Steady::time_point logged_at_ = Steady::now();
};

/// Fills an empty folder with a store of what the old one holds.
class StoreCopy {
 public:
  StoreCopy(const OldStore& old, disk::FileSystem& disk, Clock& clock, const store::Limits& limits)
      : old_(old), disk_(disk), clock_(clock), options_{.limits = limits, .is_threaded = false} {}

  /// Each step opens the new store from its files, and leaves it all on disk.
  Result<> run() {
    tables_ = TRY(read_old_tables(old_));
    TRY(copy_rows());
    TRY(copy_sections());
    TRY(compare());
    return build_indexes();
  }

 private:
  Result<std::unique_ptr<store::Store>> open() { return store::Store::open(disk_, clock_, options_); }

  Result<> read_table(std::size_t number, std::string_view verb, TableSink& sink) {
    const schema::Table& table = *tables_[number];
    ProgressLog progress(sink, fmt::format("{} {}.{}, table {} of {}", verb, table.keyspace, table.name,
                                           number + 1, tables_.size()));
    return read_old_table(old_, table, progress);
  }

  Result<> copy_rows() {
    NewStore copy(disk_, options_.limits, clock_.now_seconds());
    for (std::size_t number = 0; number < tables_.size(); ++number) {
      TRY(read_table(number, "Copying", copy));
      TRY(copy.end_table(tables_[number]->generation));
    }
    return copy.finish(old_clock(old_));
  }

  Result<> copy_sections() {
    const std::unique_ptr<store::Store> copy = TRY(open());
    store::Batch batch;
    TRY(read_old_sections(
        old_, tables_, [&](replica::Section section, BytesView key, BytesView value) -> Result<> {
          batch.clear();
          batch.put(table_of(section), key, value);
          TRY(copy->apply(batch));
          return copy->usage().memtable_bytes < options_.limits.memtable ? Result<>() : copy->flush();
        }));
    return copy->flush();
  }

  Result<> compare() {
    const std::unique_ptr<store::Store> copy = TRY(open());
    store::Snapshot snapshot = copy->snapshot();
    snapshot.access.is_worth_caching = false;
    for (std::size_t number = 0; number < tables_.size(); ++number) {
      TableComparison comparison(snapshot, *tables_[number]);
      TRY(comparison.start());
      TRY(read_table(number, "Checking", comparison));
      TRY(comparison.finish());
    }
    snapshot.access.is_worth_caching = true;
    return read_old_sections(
        old_, tables_, [&](replica::Section section, BytesView key, BytesView value) -> Result<> {
          if (TRY(store::get_entry(snapshot, table_of(section), key)) == value) return {};
          return fail(ErrorCode::kIo, "The copy of the node's own state differs from the original");
        });
  }

  /// Now, and not in the background, since a query on an index fails while that is being built.
  Result<> build_indexes() {
    if (std::ranges::all_of(tables_, [](const schema::TablePtr& table) { return table->indexes.empty(); }))
      return {};
    log::info("Building the indexes");
    const std::unique_ptr<store::Store> copy = TRY(open());
    const auto replica = TRY(replica::Replica::open(*copy, clock_, system_random(), {.threaded = false}));
    TRY(replica->catch_up());
    return copy->flush();
  }

  const OldStore& old_;
  disk::FileSystem& disk_;
  Clock& clock_;
  const store::Options options_;
  std::vector<schema::TablePtr> tables_;
};

Result<> build_new_store(disk::Folder& folder, Clock& clock, const store::Options& options) {
  const std::unique_ptr<OldStore> old = TRY(OldStore::open(folder.store_path(), options.salvages));
  log::warning("Upgrading {} from format {} to {}, which earlier releases cannot read",
               folder.path().string(), folder.format(), disk::kFormatVersion);
  const std::unique_ptr<disk::FileSystem> disk =
      TRY(disk::open_real_file_system(TRY(folder.begin_upgrade())));
  TRY(StoreCopy(*old, *disk, clock, options.limits).run());
  return folder.prepare_upgrade();
}

}  // namespace

Result<> upgrade_folder(disk::Folder& folder, Clock& clock, const store::Options& options) {
  const Steady::time_point began = Steady::now();
  if (const Result<> outcome = build_new_store(folder, clock, options); !outcome) {
    // The next start deletes the new store otherwise.
    if (const Result<> deleted = folder.abandon_upgrade(); !deleted)
      log::warning("{}", deleted.error().message);
    return fail(outcome.error().code, "{} cannot be upgraded, and is as it was. {}", folder.path().string(),
                outcome.error().message);
  }
  TRY(folder.commit_upgrade());
  log::info("The upgrade took {:.1f} s", std::chrono::duration<double>(Steady::now() - began).count());
  return {};
}

}  // namespace sibila::upgrade
