#include "replica/indexer.h"

#include <chrono>
#include <utility>

#include "base/wait.h"
#include "replica/sections.h"
#include "store/memtable/memtable.h"
#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

constexpr std::size_t kMostWaitingSuspects = 4096;
constexpr std::size_t kEntriesCheckedAtOnce = 512;
/// An index with fewer entries than this gets no pass.
constexpr std::uint64_t kFewestWorthAPass = 10'000;
/// The entries of a build go through the log if they are fewer than this, since a segment costs several
/// syncs.
constexpr std::size_t kFewestBytesWorthASegment = 64 << 10;
constexpr std::chrono::seconds kPoll{1};

const schema::Index& index_in(const schema::Table& table, schema::Generation generation) {
  return *std::ranges::find(table.indexes, generation, &schema::Index::generation);
}

/// Whether it is an index whose entries a pass can check.
bool has_entries(const schema::Table& table, schema::Generation generation) {
  return generation != table.generation && !index_in(table, generation).similarity;
}

}  // namespace

void Indexer::start() {
  thread_ = std::thread([this] { run(); });
}

void Indexer::stop() {
  if (!thread_.joinable()) return;
  is_stopping_ = true;
  wake();
  thread_.join();
}

void Indexer::wake() {
  const std::lock_guard lock(mutex_);
  has_news_ = true;
  woken_.notify_one();
}

void Indexer::report(std::vector<SuspectEntry> entries) {
  const std::lock_guard lock(mutex_);
  if (suspects_.size() < kMostWaitingSuspects) std::ranges::move(entries, std::back_inserter(suspects_));
  if (entries.size() < kMostSuspectsOfRead) return;
  has_news_ = true;
  woken_.notify_one();
}

void Indexer::report(SearchReport search) {
  graphs_.report(std::move(search));
  wake();
}

Result<> Indexer::catch_up() {
  while (TRY(step())) {
  }
  return {};
}

Result<> Indexer::check_all_entries() {
  {
    const std::lock_guard stepping(step_mutex_);
    const CatalogPtr catalog = metadata_.catalog();
    for (const auto& [generation, table] : catalog->tables) {
      if (has_entries(*table, generation)) passes_[generation] = Pass();
    }
    graphs_.sweep_all(*catalog);
  }
  return catch_up();
}

Result<bool> Indexer::step() {
  const std::lock_guard stepping(step_mutex_);
  const CatalogPtr catalog = metadata_.catalog();
  const Result<bool> graphs = graphs_.step(*catalog);
  const Result<bool> entries = step_entries(*catalog);
  if (graphs.value_or(false) || entries.value_or(false)) return true;
  return graphs ? entries : graphs;
}

Result<bool> Indexer::step_entries(const Catalog& catalog) {
  if (!catalog.building.empty()) {
    TRY(build_some(catalog, *catalog.building.begin()));
    return true;
  }
  std::unique_lock lock(mutex_);
  const std::vector<SuspectEntry> suspects = std::exchange(suspects_, {});
  lock.unlock();
  // A read reports only its first few. If that many were stale, more are likely to follow them.
  if (TRY(erase_stale(catalog, suspects)) >= kMostSuspectsOfRead / 2)
    passes_.try_emplace(suspects.back().index, Pass{.next = suspects.back().key, .ends_when_clean = true});
  if (passes_.empty()) plan_passes(catalog);
  if (passes_.empty()) return !suspects.empty();
  TRY(check_some(catalog));
  return true;
}

// The catalog has had the index since before this snapshot was taken, so every later write adds its own
// entries.
Result<> Indexer::build_some(const Catalog& catalog, schema::Generation generation) {
  const schema::Table& table = *catalog.find(generation);
  const schema::Index& index = index_in(table, generation);
  TRY(store_.check_room());
  store::Snapshot snapshot = store_.snapshot();
  snapshot.access.is_worth_caching = false;
  const Bytes progress_key = big_endian(generation);
  const Bytes progress =
      TRY(store::get_entry(snapshot, table_of(Section::kBuilding), progress_key)).value_or("");

  const model::Projection wanted{{{index.column}}};
  store::Cursor cursor(snapshot, table.generation, &wanted);
  TRY(cursor.open(TRY(position_of(table.generation, progress)).key(), store::kLastKey));
  store::Memtable sorted;
  store::Batch batch;
  while (cursor.is_valid() && sorted.bytes() < store_.limits().memtable / 2 && !is_stopping_) {
    TRY(add_index_entries(batch, table, index, cursor.key(), *TRY(cursor.record())));
    TRY(cursor.next());
    if (batch.bytes.size() < kFewestBytesWorthASegment) continue;
    sorted.add_records(batch.bytes, snapshot.sequence);
    batch.clear();
  }
  if (sorted.bytes() != 0) TRY(store_.ingest(sorted));

  return wait_for([&](Completion<> done) {
    auto job = [&](Edit& edit) -> Result<> {
      if (!metadata_.catalog()->building.contains(generation)) return {};
      edit.batch.bytes = batch.bytes;
      if (!cursor.is_valid()) return metadata_.finish_building(edit, generation);
      edit.batch.put(table_of(Section::kBuilding), progress_key, flat_key(table.generation, cursor.key()));
      return {};
    };
    writer_.submit_alone(job, Writer::Durability::kNone, std::move(done));
  });
}

// An index that has grown to twice its table, and to twice what its last pass left, is mostly stale. So a
// pass costs about as much as the writes that made it necessary.
void Indexer::plan_passes(const Catalog& catalog) {
  std::erase_if(next_pass_at_, [&](const auto& entry) { return catalog.find(entry.first) == nullptr; });
  std::optional<store::Usage> usage;
  for (const auto& [generation, table] : catalog.tables) {
    if (!has_entries(*table, generation)) continue;
    if (!usage) usage = store_.usage();
    const std::uint64_t entries = usage->tables[generation].entries;
    std::uint64_t& due_at = next_pass_at_[generation];
    // A compaction has removed what the last pass erased.
    due_at = std::min(due_at, 2 * entries);
    if (entries <= std::max({kFewestWorthAPass, 2 * usage->tables[table->generation].entries, due_at}))
      continue;
    passes_[generation] = Pass();
    due_at = 2 * entries;
  }
}

Result<> Indexer::check_some(const Catalog& catalog) {
  auto& [generation, pass] = *passes_.begin();
  store::Snapshot snapshot = store_.snapshot();
  snapshot.access.is_worth_caching = false;
  store::Cursor cursor(snapshot, generation);
  TRY(cursor.open(pass.next.key(), store::kLastKey));
  std::vector<SuspectEntry> entries;
  for (std::size_t visited = 0; cursor.is_valid() && visited < kEntriesCheckedAtOnce; ++visited) {
    // Those that expire leave by themselves.
    if (TRY(cursor.record())->live_until() > clock_.now_seconds())
      entries.push_back({generation, store::Position(cursor.key())});
    TRY(cursor.next());
  }
  const bool is_clean = TRY(erase_stale(catalog, entries)) == 0;
  if (cursor.is_valid() && catalog.find(generation) != nullptr && !(is_clean && pass.ends_when_clean)) {
    pass.next = cursor.key();
  } else {
    passes_.erase(passes_.begin());
  }
  return {};
}

Result<std::size_t> Indexer::erase_stale(const Catalog& catalog, std::span<const SuspectEntry> entries) {
  if (entries.empty()) return 0;
  TRY(store_.check_room());
  store::Snapshot snapshot = store_.snapshot();
  store::Batch tombstones;
  std::size_t erased = 0;
  for (const SuspectEntry& entry : entries) {
    const schema::Table* table = catalog.find(entry.index);
    if (table == nullptr) continue;
    if (TRY(erase_if_stale(tombstones, snapshot, *table, index_in(*table, entry.index), entry.key.key())))
      ++erased;
  }
  TRY(store_.await_flush());
  TRY(store_.apply(tombstones));
  return erased;
}

void Indexer::run() {
  name_this_thread("indexer");
  while (!is_stopping_) {
    const Result<bool> worked = step();
    if (worked.value_or(false)) continue;
    if (!worked) retries_.note_failure("Work on an index", worked.error());
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, kPoll, [this] { return has_news_; });
    has_news_ = false;
  }
}

}  // namespace sibila::replica
