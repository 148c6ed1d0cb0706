#include "replica/maintenance.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/log.h"
#include "base/wait.h"
#include "replica/burial.h"
#include "replica/dead.h"
#include "replica/index.h"

namespace sibila::replica {
namespace {

using storage::Family;

constexpr std::size_t kKeysPerStep = 1024;
/// A read that met fewer dead records than this asks for nothing.
constexpr std::size_t kWorthBurying = 16;
constexpr std::size_t kMaxReports = 4096;

constexpr std::chrono::milliseconds kIdlePoll{100};
constexpr std::chrono::seconds kComplaintInterval{60};
/// Full passes are an hour apart, or more if they would take over a hundredth of the time.
constexpr std::chrono::hours kPassInterval{1};
/// So that a program which never runs for an hour purges too.
constexpr std::chrono::minutes kFirstPassDelay{5};
constexpr int kPassRestFactor = 100;

/// While clients write, passes go at their pace. A faster pass would take the writer from them in bursts, and
/// a slower one would fall ever further behind.
std::size_t keys_for_step(std::uint64_t written_since_last) {
  constexpr std::uint64_t kVisitsForEachWrite = 3;
  if (written_since_last == 0) return kKeysPerStep;
  return std::clamp<std::uint64_t>(kVisitsForEachWrite * written_since_last, kKeysPerStep / 8,
                                   4 * kKeysPerStep);
}

const schema::Index* find_index(const schema::Table& table, schema::Generation generation) {
  const auto found = std::ranges::find(table.indexes, generation, &schema::Index::generation);
  return found == table.indexes.end() ? nullptr : &*found;
}

/// Up to `limit` keys of `range`, or those of a megabyte of values. Its lower end moves past them.
Result<std::vector<Bytes>> take_keys(storage::View& view, Family family, KeyRange& range, std::size_t limit) {
  std::vector<Bytes> keys;
  const auto cursor = view.cursor(family, storage::Reach::kBulk);
  std::size_t bytes = 0;
  for (cursor->seek(range.lower, range.upper); cursor->valid() && keys.size() < limit && bytes < (1U << 20);
       cursor->next()) {
    bytes += cursor->value().size();
    keys.emplace_back(cursor->key());
  }
  TRY(cursor->status());
  range.lower = cursor->valid() ? cursor->key() : range.upper;
  return keys;
}

}  // namespace

Maintenance::Maintenance(Parts parts, bool threaded) : parts_(parts) {
  if (threaded) thread_ = std::thread([this] { run(); });
}

void Maintenance::stop() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  parts_.storage.cancel_discards();
  thread_.join();
}

void Maintenance::plan(Chore chore, KeyRange range) {
  if (range.lower >= range.upper) return;
  Bytes& upper = chores_[{chore, std::move(range.lower)}];
  upper = std::max(upper, range.upper);
}

void Maintenance::report(Waste waste) {
  if (waste.dead_records < kWorthBurying && waste.stale_entries.empty()) return;
  const std::lock_guard lock(mutex_);
  if (waste.dead_records >= kWorthBurying && chores_.size() < kMaxReports) {
    plan(Chore::kBury, std::move(waste.dead_range));
    wake_.notify_one();
  }
  if (suspect_entries_.size() < kMaxReports)
    std::ranges::move(waste.stale_entries, std::back_inserter(suspect_entries_));
}

void Maintenance::report_overwritten(KeyRange row) {
  report({.dead_records = kWorthBurying, .dead_range = std::move(row)});
}

void Maintenance::plan_what_is_due(const Catalog& catalog) {
  const Horizons past = horizons();
  std::vector<KeyRange> expired =
      parts_.applier.expiries.take_due([&](schema::Generation) { return past.expired + 1; });
  std::vector<KeyRange> forgotten = parts_.applier.deaths.take_due([&](schema::Generation generation) {
    const schema::Table* table = catalog.find(generation);
    return table != nullptr ? past.purge_before(*table) : Horizons().repaired;
  });
  const std::lock_guard lock(mutex_);
  for (KeyRange& range : expired) plan(Chore::kBury, std::move(range));
  for (KeyRange& range : forgotten) plan(Chore::kPurge, std::move(range));
}

void Maintenance::set_horizons(Horizons agreed) {
  const std::lock_guard lock(mutex_);
  horizons_ = agreed;
}

Horizons Maintenance::horizons() {
  const Seconds now = parts_.clock.now_seconds();
  const std::lock_guard lock(mutex_);
  return horizons_.value_or(Horizons{now, now});
}

void Maintenance::plan_full_pass() {
  parts_.applier.expiries.forget_kept();
  parts_.applier.deaths.forget_kept();
  const CatalogPtr catalog = parts_.metadata.catalog();
  const std::lock_guard lock(mutex_);
  for (const auto& [generation, table] : catalog->tables) {
    if (generation == table->generation) plan(Chore::kPurge, keys_of(generation));
    plan(generation == table->generation ? Chore::kBury : Chore::kCheckEntries, keys_of(generation));
  }
}

Result<> Maintenance::catch_up() {
  do {
    plan_what_is_due(*parts_.metadata.catalog());
  } while (TRY(step()));
  return {};
}

Result<> Maintenance::run_job(Writer::Job job) {
  return wait_for([&](Completion<> done) {
    parts_.writer.submit(std::move(job), Writer::Durability::kNone, std::move(done));
  });
}

Result<bool> Maintenance::step() {
  const std::lock_guard stepping(step_mutex_);
  const CatalogPtr catalog = parts_.metadata.catalog();
  const std::optional<Bytes> unswept = parts_.unswept.next();
  if (unswept) {
    TRY(run_job([&](Edit& edit) {
      const CatalogPtr current = parts_.metadata.catalog();
      return parts_.unswept.sweep(edit, current->find(generation_of(*unswept)), *unswept);
    }));
  }
  if (!catalog->building.empty())
    TRY(run_job([&](Edit& edit) { return build(edit, *catalog->building.begin()); }));
  const std::set<schema::Generation> reclaimable = parts_.metadata.reclaimable();
  if (!reclaimable.empty()) TRY(reclaim(reclaimable));

  std::unique_lock lock(mutex_);
  const std::vector<Bytes> entries = std::exchange(suspect_entries_, {});
  const auto next = chores_.upper_bound(last_chore_);
  auto chore = chores_.empty() ? decltype(chores_)::node_type()
                               : chores_.extract(next != chores_.end() ? next : chores_.begin());
  lock.unlock();
  if (!entries.empty()) TRY(run_job([&](Edit& edit) { return check_entries(edit, entries); }));
  if (chore) {
    KeyRange left;
    TRY(run_job([&](Edit& edit) {
      left = {chore.key().second, chore.mapped()};
      return do_chore(edit, chore.key().first, left);
    }));
    lock.lock();
    last_chore_ = {chore.key().first, left.lower};
    plan(chore.key().first, std::move(left));
  }
  return unswept || !catalog->building.empty() || !reclaimable.empty() || !entries.empty() || chore;
}

Result<> Maintenance::build(Edit& edit, schema::Generation generation) {
  const CatalogPtr catalog = parts_.metadata.catalog();
  if (!catalog->building.contains(generation)) return {};
  const schema::Table& table = *catalog->find(generation);
  const Bytes progress = section_key(Section::kBuilding, big_endian(generation));
  KeyRange range = keys_of(table.generation);
  TRY(edit.view(Family::kMetadata).get(Family::kMetadata, progress, range.lower));
  TRY(build_index(edit, table, *find_index(table, generation), range, kKeysPerStep));
  if (range.lower == range.upper) return parts_.metadata.finish_building(edit, generation);
  edit.batch.put(Family::kMetadata, progress, range.lower);
  return {};
}

Result<> Maintenance::do_chore(Edit& edit, Chore chore, KeyRange& range) {
  const std::size_t keys = keys_for_step(parts_.applier.take_keys_written());
  const CatalogPtr catalog = parts_.metadata.catalog();
  const schema::Table* table = catalog->find(generation_of(range.lower));
  if (table == nullptr) {
    range.lower = range.upper;
    return {};
  }
  const Horizons past = horizons();
  Applier& applier = parts_.applier;
  if (chore == Chore::kPurge) {
    applier.deaths.note_kept(table->generation, TRY(purge(edit, range, past.purge_before(*table), keys)));
    return {};
  }
  if (chore == Chore::kCheckEntries) {
    return check_entries(edit, TRY(take_keys(edit.view(Family::kLive), Family::kLive, range, keys / 4)));
  }
  applier.expiries.note_kept(table->generation,
                             TRY(bury_dead(edit, *table, range, past, applier.deaths, keys)));
  if (edit.batch.touches(Family::kDead)) applier.note_dead(table->generation);
  return {};
}

Result<> Maintenance::check_entries(Edit& edit, const std::vector<Bytes>& entries) {
  const CatalogPtr catalog = parts_.metadata.catalog();
  for (const Bytes& entry : entries) {
    const schema::Table* table = catalog->find(generation_of(entry));
    if (table != nullptr) TRY(erase_if_stale(edit, *table, *find_index(*table, generation_of(entry)), entry));
  }
  return {};
}

Result<> Maintenance::reclaim(const std::set<schema::Generation>& generations) {
  // Freeing bypasses the log, so the change that retired the data must be on disk first.
  TRY(parts_.storage.sync());
  const auto view = parts_.storage.latest();
  storage::Batch erasures;
  std::vector<schema::Generation> reclaimed;
  Result<> discarded;
  for (const schema::Generation generation : generations) {
    bool is_gone = true;
    for (const Family family : {Family::kLive, Family::kDead}) {
      KeyRange left = keys_of(generation);
      const std::vector<Bytes> keys = TRY(take_keys(*view, family, left, kKeysPerStep));
      if (left.lower != left.upper) {
        // One that lacks room must not hold up the next, which may make some.
        if (Result<> done = parts_.storage.discard(family, big_endian(generation), left.upper); !done)
          discarded = std::move(done);
        // The next step looks again, since a compaction that was under way may have saved some.
        is_gone = false;
        continue;
      }
      for (const Bytes& key : keys) erasures.erase(family, key);
    }
    if (is_gone) reclaimed.push_back(generation);
    if (erasures.byte_size() > kKeysPerStep * 256) break;
  }
  TRY(run_job([&](Edit& edit) {
    edit.batch.append(erasures);
    for (const schema::Generation generation : reclaimed) parts_.applier.forget(generation);
    return parts_.metadata.finish_reclaiming(edit, reclaimed);
  }));
  return discarded;
}

void Maintenance::run() {
  using Steady = std::chrono::steady_clock;
  name_this_thread("maintenance");
  Steady::time_point pass_started = Steady::now() - kPassInterval + kFirstPassDelay;
  Steady::duration pass_length{};
  Steady::time_point polled_at;
  Steady::time_point failed_at = Steady::now() - kComplaintInterval;
  bool in_pass = false;
  while (true) {
    if (!in_pass && Steady::now() - pass_started >
                        std::max<Steady::duration>(kPassInterval, pass_length * kPassRestFactor)) {
      plan_full_pass();
      pass_started = Steady::now();
      in_pass = true;
    }
    if (Steady::now() - polled_at >= kIdlePoll) {
      polled_at = Steady::now();
      parts_.storage.tidy();
      plan_what_is_due(*parts_.metadata.catalog());
    }
    const Result<bool> worked = step();
    std::unique_lock lock(mutex_);
    if (stopping_) return;
    if (worked.value_or(false)) continue;
    if (std::exchange(in_pass, false)) pass_length = Steady::now() - pass_started;
    if (!worked && Steady::now() - failed_at > kComplaintInterval) {
      failed_at = Steady::now();
      log::error("Maintenance will try again. {}", worked.error().message);
    }
    wake_.wait_for(lock, kIdlePoll, [&] { return stopping_ || (worked && !chores_.empty()); });
  }
}

}  // namespace sibila::replica
