#include "store/store.h"

#include "base/log.h"
#include "store/memtable/memtable.h"
#include "store/merge/cursor.h"
#include "store/recovery.h"
#include "store/scheduler.h"
#include "store/segment/run_writer.h"

namespace sibila::store {
namespace {

constexpr std::size_t kLargestMemtable = std::size_t{256} << 20;
/// A shorter log is replayed in less time than a flush would take.
constexpr std::uint64_t kLogWorthFlushingAtStop = 256 << 10;
/// Each takes a file and a sync, and whoever stops a server waits only some seconds.
constexpr std::size_t kMostTablesFlushedAtStop = 200;

class LogStructuredStore final : public Store {
 public:
  LogStructuredStore(std::unique_ptr<SegmentFiles> files, const Clock& clock, const Options& options,
                     Recovered found)
      : options_(options),
        files_(std::move(files)),
        log_(std::move(found.log), found.last, found.earlier_log_bytes),
        versions_(*files_, log_, std::move(found.manifest)),
        writes_(versions_, log_, found.last),
        room_(files_->disk(), 2 * options.limits.memtable + 4 * options.limits.least_segment),
        compactor_(versions_, *files_, clock, options_.limits,
                   std::bind_front(&LogStructuredStore::retention_of, this)),
        flusher_({*files_, log_, versions_, writes_, compactor_, options_.limits,
                  std::bind_front(&LogStructuredStore::retention_of, this)}),
        scheduler_({log_, versions_, writes_, flusher_, compactor_, room_, clock, options_}) {}

  ~LogStructuredStore() override { LogStructuredStore::stop(); }

  void start(RetentionOf retention_of) override {
    set_retention(std::move(retention_of));
    scheduler_.start();
  }

  void stop() override {
    const bool was_running = scheduler_.stop();
    if (was_running && options_.is_threaded && log_.status()) {
      const bool is_log_long = log_.write() && log_.bytes() >= kLogWorthFlushingAtStop &&
                               versions_.current()->active->tables().size() <= kMostTablesFlushedAtStop;
      if (const Result<> stored = is_log_long ? scheduler_.flush() : versions_.commit(); !stored)
        log::error("{}", stored.error().message);
    }
    set_retention(nullptr);
  }

  Result<> apply(const Batch& batch) override {
    if (!log_.status()) TRY(log_.write());
    if (batch.empty() && batch.clock == 0) return {};
    const WritePath::Applied applied = writes_.apply(batch);
    room_.note_written(applied.bytes_before, batch.bytes.size());
    scheduler_.note_applied(applied.memtable_bytes);
    return {};
  }

  Result<> write_log() override { return log_.write(); }
  Result<> sync() override { return log_.sync(); }
  bool is_synced() const override {
    const Sequence visible = writes_.visible();
    return log_.synced() >= visible;
  }

  bool is_stalled() const override { return scheduler_.is_stalled(); }
  Result<> await_flush() override { return scheduler_.await_flush(); }
  Result<> check_room() override {
    if (!options_.is_threaded) room_.look();
    return room_.status();
  }

  Snapshot snapshot() override {
    Snapshot snapshot = writes_.snapshot();
    snapshot.files = files_.get();
    return snapshot;
  }

  Timestamp latest_clock() const override { return versions_.latest_clock(); }
  std::vector<Compaction> compactions() const override { return compactor_.at_work(); }
  const Limits& limits() const override { return options_.limits; }
  void lend_cache(std::size_t bytes) override {
    files_->resize_cache(options_.limits.cache - std::min(bytes, options_.limits.cache / 2));
  }

  Usage usage() const override {
    const VersionPtr version = versions_.current();
    Usage usage{.memtable_bytes = version->active->bytes() + (version->frozen ? version->frozen->bytes() : 0),
                .cached_bytes = files_->cached_bytes(),
                .log_bytes = log_.bytes()};
    for (const auto& [id, runs] : version->tables) add_usage(usage.tables[id], *runs);
    return usage;
  }

  TableUsage usage_before(TableId end) const override {
    const VersionPtr version = versions_.current();
    const std::lock_guard lock(counted_mutex_);
    if (counted_.version.lock() == version && counted_.end == end) return counted_.sum;
    counted_ = {version, end};
    for (const auto& [id, runs] : version->tables) {
      if (id < end) add_usage(counted_.sum, *runs);
    }
    return counted_.sum;
  }

  std::uint64_t log_bytes() const override { return log_.bytes(); }

  Result<> flush() override { return scheduler_.flush(); }
  Result<> catch_up() override { return scheduler_.catch_up(); }

  Result<> compact(TableId table) override {
    TRY(flush());
    return compactor_.merge_all(table);
  }

  Result<> drop_ranges(TableId table, std::span<const model::TokenRange> ranges) override {
    // An earlier call may have dropped them, and then failed to commit.
    if (!TRY(holds_any(table, ranges))) return versions_.commit();
    TRY(flush());
    return compactor_.drop_ranges(table, ranges);
  }

  Result<> ingest(Memtable& memtable) override {
    TRY(flusher_.ingest(memtable));
    scheduler_.wake_compactors();
    return {};
  }

  std::unique_ptr<RunWriter> make_run_writer(Seconds now) override {
    return std::make_unique<RunWriter>(
        *files_, [this] { return versions_.take_number(); }, options_.limits, now);
  }

  Result<> add_run(TableId table, RunPtr run) override {
    versions_.change([&](Version& version) {
      VersionSet::change_runs(version, table, [&](Runs& runs) { runs.push_back(run); });
    });
    // Its rows have passed the memtable by, so they have cut no gap.
    versions_.current()->active->forget_gaps(table);
    compactor_.note_flushed(table);
    scheduler_.wake_compactors();
    return versions_.commit();
  }

  Result<std::shared_ptr<const Runs>> set_aside(TableId table) override {
    TRY(flush());
    return compactor_.set_aside(table);
  }

  Result<> excise(TableId table, const Runs& aside, std::span<const model::TokenRange> tokens) override {
    TRY(compactor_.excise(table, aside, tokens));
    // A deletion that has gone may have made a gap.
    versions_.current()->active->forget_gaps(table);
    return versions_.commit();
  }

 private:
  struct Counted {
    std::weak_ptr<const Version> version;
    TableId end = 0;
    TableUsage sum;
  };

  static void add_usage(TableUsage& table, const Runs& runs) {
    table.runs += runs.size();
    for (const RunPtr& run : runs) {
      for (const SegmentPtr& segment : run->segments) add_usage(table, *segment);
    }
  }

  static void add_usage(TableUsage& table, const Segment& segment) {
    const Tree& rows = segment.rows;
    const double dead_share =
        static_cast<double>(segment.dead_rows) / std::max(1.0, static_cast<double>(rows.entries));
    table.bytes += segment.bytes;
    table.dead_bytes +=
        segment.deletions.bytes + static_cast<std::uint64_t>(dead_share * static_cast<double>(rows.bytes));
    table.entries += rows.entries;
    ++table.segments;
  }

  Result<bool> holds_any(TableId table, std::span<const model::TokenRange> ranges) {
    Snapshot present = snapshot();
    Cursor cursor(present, table);
    for (const model::TokenRange& range : ranges) {
      TRY(cursor.open({range.first}, {.token = range.last, .ends_token = true}));
      if (cursor.is_valid() || !cursor.deletions().empty()) return true;
    }
    return false;
  }

  void set_retention(RetentionOf retention_of) {
    const std::lock_guard lock(retention_mutex_);
    retention_of_ = std::move(retention_of);
  }

  std::optional<Retention> retention_of(TableId table) {
    const std::lock_guard lock(retention_mutex_);
    return retention_of_ ? retention_of_(table) : Retention();
  }

  const Options options_;
  const std::unique_ptr<SegmentFiles> files_;
  std::mutex retention_mutex_;
  RetentionOf retention_of_;
  mutable std::mutex counted_mutex_;
  mutable Counted counted_;
  LogWriter log_;
  VersionSet versions_;
  WritePath writes_;
  Room room_;
  Compactor compactor_;
  Flusher flusher_;
  Scheduler scheduler_;
};

}  // namespace

Limits Limits::for_memory(std::size_t bytes) {
  // Two memtables, each of which may overshoot by a quarter, and the cache.
  const std::size_t memtable = std::min(bytes / 4, kLargestMemtable);
  return {.memtable = memtable, .cache = bytes - memtable * 5 / 2};
}

Result<std::unique_ptr<Store>> Store::open(disk::FileSystem& disk, const Clock& clock,
                                           const Options& options) {
  auto files = std::make_unique<SegmentFiles>(disk, options.limits.cache);
  Recovered found = TRY(recover(*files, options));
  return std::make_unique<LogStructuredStore>(std::move(files), clock, options, std::move(found));
}

}  // namespace sibila::store
