#include "store/version_set.h"

#include <set>

#include "base/log.h"

namespace sibila::store {
namespace {

bool lists_same_files(const Manifest& a, const Manifest& b) {
  return a.logs == b.logs && a.version.flushed == b.version.flushed && a.version.tables == b.version.tables;
}

}  // namespace

VersionSet::VersionSet(SegmentFiles& files, LogWriter& log, Manifest stored)
    : files_(files), log_(log), next_number_(stored.next_number), clock_(stored.clock), logs_(stored.logs) {
  current_.store(std::make_shared<const Version>(stored.version));
  stored.version.active.reset();
  on_disk_.push_back(std::move(stored));
}

void VersionSet::change(const std::function<void(Version&)>& change) {
  const std::lock_guard lock(change_mutex_);
  Version next = *current();
  change(next);
  current_.store(std::make_shared<const Version>(std::move(next)));
}

void VersionSet::change_runs(Version& version, TableId table, const std::function<void(Runs&)>& change) {
  const std::span<const RunPtr> before = version.runs_of(table);
  Runs runs(before.begin(), before.end());
  change(runs);
  if (runs.empty()) {
    version.tables.erase(table);
  } else {
    version.tables[table] = std::make_shared<const Runs>(std::move(runs));
  }
}

void VersionSet::note_clock(Timestamp clock) {
  for (Timestamp known = clock_; known < clock && !clock_.compare_exchange_weak(known, clock);) {
  }
}

void VersionSet::add_log(std::uint64_t number) {
  const std::lock_guard lock(change_mutex_);
  logs_.push_back(number);
}

void VersionSet::retire_logs_before(std::uint64_t number) {
  const std::lock_guard lock(change_mutex_);
  std::erase_if(logs_, [&](std::uint64_t log) { return log < number; });
}

Result<> VersionSet::commit() {
  const std::lock_guard committing(commit_mutex_);
  bytes_replaced_ = 0;
  Manifest next;
  {
    const std::lock_guard lock(change_mutex_);
    const VersionPtr version = current();
    next = {next_number_, clock_, logs_, {.tables = version->tables, .flushed = version->flushed}};
  }
  if (on_disk_.size() > 1 || !lists_same_files(on_disk_.back(), next)) TRY(write(std::move(next)));
  files_.remove_garbage();
  return {};
}

Result<> VersionSet::write(Manifest manifest) {
  // What a compaction has left out may rest on batches that are not synced yet, such as a DROP.
  TRY(log_.sync());
  if (!lists_same_files(on_disk_.back(), manifest)) on_disk_.push_back(manifest);
  TRY(write_manifest(files_.disk(), manifest));

  std::set<std::uint64_t> retired;
  for (const Manifest& earlier : on_disk_) retired.insert(earlier.logs.begin(), earlier.logs.end());
  for (const std::uint64_t log : manifest.logs) retired.erase(log);
  on_disk_.clear();
  on_disk_.push_back(std::move(manifest));
  for (const std::uint64_t log : retired) {
    // The next start removes what is left.
    if (const Result<> removed = files_.disk().remove(log_name(log)); !removed)
      log::warning("{}", removed.error().message);
  }
  return {};
}

}  // namespace sibila::store
