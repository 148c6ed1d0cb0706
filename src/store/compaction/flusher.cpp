#include "store/compaction/flusher.h"

#include "store/memtable/memtable.h"

namespace sibila::store {
namespace {

/// Prefetching a whole memtable costs a small part of what flushing it does, but is done for each table.
constexpr std::size_t kMostTablesPrefetched = 8;

/// The parts of a load are mostly read once, to be merged. Neighbouring partitions of an index name the same
/// few partitions of its table, so they compress well in one large page.
PageLimits pages_for_loading(PageLimits pages) {
  pages.entries = pages.entries_of_large_partition = std::min(2 * pages.entries, kMostEntriesInPage);
  pages.long_bytes = pages.bytes;
  return pages;
}

}  // namespace

Result<> Flusher::flush(const std::function<void()>& on_frozen) {
  const Sequence wanted = parts_.writes.visible();
  const std::lock_guard lock(mutex_);
  while (parts_.versions.current()->flushed < wanted) {
    if (!parts_.versions.current()->frozen) TRY(freeze());
    on_frozen();
    if (Result<> flushed = flush_frozen(); !flushed) {
      // The segments that it had finished are of no use.
      parts_.files.remove_garbage();
      return flushed;
    }
  }
  return parts_.versions.commit();
}

Result<> Flusher::freeze() {
  // Syncing most of the log first keeps the switch short.
  TRY(parts_.log.sync());
  if (!next_log_) {
    // The files that the last flush has replaced may be the only room that there is.
    TRY(parts_.versions.commit());
    next_log_ = TRY(create_log_file(parts_.files.disk(), parts_.versions.take_number()));
    parts_.versions.add_log(next_log_->number);
  }
  TRY(parts_.versions.commit());
  TRY(parts_.log.switch_to(*next_log_));
  first_needed_log_ = std::exchange(next_log_, {})->number;
  parts_.writes.freeze();
  return {};
}

Result<> Flusher::flush_frozen() {
  const NewRuns runs = TRY(write_runs(parts_.versions.current()->frozen, {Codec::kLz4, parts_.limits.pages}));
  parts_.versions.change([&](Version& version) {
    add_runs(version, runs);
    version.frozen.reset();
    version.flushed = version.active->follows();
  });
  parts_.versions.retire_logs_before(first_needed_log_);
  for (const auto& [table, run] : runs) parts_.compactor.note_flushed(table);
  return {};
}

Result<> Flusher::ingest(Memtable& memtable) {
  // No writer waits for this, so it takes the time to compress well.
  const Packing packing{Codec::kZstd, pages_for_loading(parts_.limits.pages)};
  const NewRuns runs =
      TRY(write_runs(std::shared_ptr<Memtable>(std::shared_ptr<void>(), &memtable), packing));
  parts_.versions.change([&](Version& version) { add_runs(version, runs); });
  for (const auto& [table, run] : runs) parts_.compactor.note_flushed(table);
  return parts_.versions.commit();
}

Result<Flusher::NewRuns> Flusher::write_runs(const std::shared_ptr<Memtable>& memtable,
                                             const Packing& packing) {
  NewRuns runs;
  SyncGroup unsynced(parts_.files.disk());
  const std::set<TableId> tables = memtable->tables();
  for (const TableId table : tables) {
    std::optional<Retention> retention = parts_.retention_of(table);
    if (!retention) continue;
    const Rewriter::Task task{
        .table = table,
        .retention = *std::move(retention),
        .prefetched = tables.size() <= kMostTablesPrefetched ? memtable.get() : nullptr};
    Run run = TRY(write_run(memtable, task, packing, unsynced));
    if (!run.segments.empty()) runs.emplace_back(table, std::make_shared<const Run>(std::move(run)));
  }
  TRY(unsynced.sync());
  return runs;
}

Result<Run> Flusher::write_run(const std::shared_ptr<Memtable>& memtable, const Rewriter::Task& task,
                               const Packing& packing, SyncGroup& unsynced) {
  Snapshot present{parts_.versions.current(), 0, &parts_.files};
  Snapshot inputs = snapshot_of(parts_.files, task.table, {}, memtable);
  const std::uint64_t segment_size = segment_size_for(present.version->runs_of(task.table), parts_.limits);
  Rewriter rewriter(inputs, present, task);
  TRY(rewriter.open());
  Run run{.id = parts_.versions.take_number()};
  while (rewriter.next_partition()) {
    SegmentWriter writer(parts_.files, parts_.versions.take_number(), packing.pages, packing.codec,
                         task.retention.expired);
    TRY(rewriter.write_some(writer, segment_size));
    if (SegmentPtr segment = TRY(writer.finish(unsynced))) run.segments.push_back(std::move(segment));
  }
  return run;
}

void Flusher::add_runs(Version& version, const NewRuns& runs) {
  for (const auto& [table, run] : runs)
    VersionSet::change_runs(version, table, [&](Runs& all) { all.push_back(run); });
}

}  // namespace sibila::store
