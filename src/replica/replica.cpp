#include "replica/replica.h"

#include "replica/range_import.h"
#include "replica/scan.h"
#include "replica/write_time.h"

namespace sibila::replica {
namespace {

/// These mostly wait, and a disk is quickest with many requests at once.
constexpr std::size_t kColdReaders = 16;
constexpr std::size_t kLongReaders = 4;

}  // namespace

Replica::Replica(store::Store& store, Clock& clock, Random& random, Identity identity,
                 const Settings& settings)
    : store_(store),
      clock_(clock),
      random_(random),
      identity_(std::move(identity)),
      threaded_(settings.threaded),
      indexer_(store, metadata_, writer_, clock),
      writer_(store, settings.sync, settings.threaded, settings.schedule_sync),
      cold_readers_("reader", kColdReaders),
      long_readers_("scanner", kLongReaders),
      large_readers_("large-reader", settings.large_reads),
      has_room_for_large_result_(settings.has_room_for_large_result),
      longest_wait_for_room_(settings.longest_wait_for_room),
      background_readers_("healer", kColdReaders, Worker::Priority::kLow) {}

Replica::~Replica() {
  // A read goes down this list, and never back.
  cold_readers_.stop();
  long_readers_.stop();
  large_readers_.stop();
  background_readers_.stop();
  indexer_.stop();
  store_.stop();
  range_dropper_.stop();
}

Result<std::unique_ptr<Replica>> Replica::open(store::Store& store, Clock& clock, Random& random,
                                               Settings settings) {
  Identity identity = TRY(load_or_make_identity(store, random));
  std::unique_ptr<Replica> replica(new Replica(store, clock, random, std::move(identity), settings));
  store::Snapshot snapshot = store.snapshot();
  TRY(replica->metadata_.load(snapshot, std::move(settings.base_schema)));
  TRY(replica->changes_.load(*replica->metadata_.catalog(), settings.changes_kept_for));
  replica->was_member_ = TRY(store::get_entry(snapshot, table_of(Section::kCluster), {})).has_value();
  if (replica->was_member_) {
    replica->set_horizons({});
  } else {
    // Not for a member, whose write times must stay close to those of the other nodes.
    TRY(restore_clock_floor(clock, store));
  }
  store.start(std::bind_front(&Replica::retention_of, replica.get()));
  if (settings.threaded) replica->indexer_.start();
  return replica;
}

void Replica::set_horizons(Horizons agreed) {
  const std::lock_guard lock(horizons_mutex_);
  agreed_horizons_ = agreed;
  changes_.set_time(agreed.expired);
}

void Replica::set_range_horizons(RangeHorizons agreed) {
  const std::lock_guard lock(horizons_mutex_);
  range_horizons_ = std::move(agreed);
}

std::vector<store::RangeHorizon> Replica::range_horizons(const schema::Table& table) const {
  const std::lock_guard lock(horizons_mutex_);
  return range_horizons_ ? range_horizons_(table) : std::vector<store::RangeHorizon>();
}

Horizons Replica::horizons() const {
  const Seconds now = clock_.now_seconds();
  const std::lock_guard lock(horizons_mutex_);
  return agreed_horizons_.value_or(Horizons{now, now});
}

// The store asks for the retention from within its own work, where it must not be written to.
void Replica::trim_changes_soon() {
  if (!threaded_ || !changes_.wants_trim() || is_trimming_changes_.exchange(true)) return;
  maintain([this](store::Store&) { return changes_.trim(); },
           [this](const Result<>&) { is_trimming_changes_ = false; });
}

std::optional<store::Retention> Replica::retention_of(store::TableId table) {
  if (table == table_of(Section::kChanges) || table == table_of(Section::kChangeIds)) {
    trim_changes_soon();
    return changes_.retention();
  }
  // Nothing can arrive late in a table whose write times are sequences, so its tombstones need no grace.
  constexpr Seconds kAfterErasures = 1;
  if (table >= kFirstSection)
    return store::Retention{.expired = kAfterErasures, .purge_before = kAfterErasures};
  const CatalogPtr catalog = metadata_.held_catalog_with(table);
  if (!catalog) return std::nullopt;
  const schema::TablePtr& owner = catalog->tables.at(table);
  const Horizons past = horizons();
  if (owner->generation == table) {
    return store::Retention{.table = owner,
                            .expired = past.expired,
                            .purge_before = past.purge_before(*owner),
                            .ranges = range_horizons(*owner)};
  }
  const Seconds expired = std::max(past.expired, kAfterErasures);
  return store::Retention{
      .expired = expired, .purge_before = expired, .is_loading = catalog->building.contains(table)};
}

bool Replica::is_built(const schema::Index& index) const {
  return metadata_.catalog()->is_built(index.generation);
}

bool Replica::has_indexes(schema::Generation table) const {
  const CatalogPtr catalog = metadata_.catalog();
  const schema::Table* found = catalog->find(table);
  return found != nullptr && (!found->indexes.empty() || found->is_ledger());
}

std::unique_ptr<RangeImport> Replica::begin_import(schema::Generation table, model::TokenRange tokens) {
  return std::make_unique<RangeImport>(store_, table, tokens, horizons().expired);
}

Replica::Size Replica::size() const {
  const store::TableUsage usage = store_.usage_before(kFirstSection);
  return {.live_bytes = store_.log_bytes() + usage.bytes - usage.dead_bytes, .dead_bytes = usage.dead_bytes};
}

Result<> Replica::catch_up() {
  TRY(indexer_.catch_up());
  return store_.catch_up();
}

Result<> Replica::compact() {
  TRY(indexer_.check_all_entries());
  if (store_.usage().tables.contains(table_of(Section::kChanges))) TRY(changes_.trim());
  TRY(store_.catch_up());
  for (const auto& [table, usage] : store_.usage().tables) TRY(store_.compact(table));
  return {};
}

Result<> Replica::set_schema(Edit& edit, schema::Schema next) {
  TRY(changes_.follow_schema(edit.batch, next));
  TRY(metadata_.change(edit, std::move(next)));
  changes_.adopt(*metadata_.catalog());
  if (!metadata_.catalog()->building.empty()) indexer_.wake();
  return {};
}

void Replica::change_schema(model::SchemaEdit edit, Completion<> done) {
  auto job = [this, make_next = std::move(edit)](Edit& writing) mutable -> Result<> {
    std::optional<schema::Schema> next = TRY(make_next(*schema()));
    if (!next) return {};
    next->version = random_.uuid();
    return set_schema(writing, *std::move(next));
  };
  writer_.submit_alone(std::move(job), Writer::Durability::kSynced, std::move(done));
}

Completion<> Replica::after_sync(Completion<> done) {
  return [this, answer = std::move(done)](Result<> outcome) mutable {
    if (!outcome) return answer(std::move(outcome));
    writer_.await_sync(std::move(answer));
  };
}

void Replica::inspect(Inspection look, Completion<> done) {
  inspect_on(cold_readers_, std::move(look), std::move(done));
}

void Replica::inspect_in_background(Inspection look, Completion<> done) {
  inspect_on(background_readers_, std::move(look), std::move(done));
}

void Replica::inspect_on(Worker& worker, Inspection look, Completion<> done) {
  auto task = [snapshot = store_.snapshot(), work = std::move(look), answer = std::move(done)]() mutable {
    Result<> outcome = work(snapshot);
    snapshot = {};
    answer(std::move(outcome));
  };
  run_on(worker, std::move(task));
}

void Replica::run_on(Worker& worker, Task task) const {
  threaded_ ? worker.post(std::move(task)) : task();
}

void Replica::drop_ranges(schema::Generation table, std::vector<model::TokenRange> ranges,
                          Completion<> done) {
  maintain(
      [table, dropped = std::move(ranges)](store::Store& store) { return store.drop_ranges(table, dropped); },
      std::move(done));
}

void Replica::forget_dropped_tables(Completion<> done) {
  maintain(&store::Store::catch_up, std::move(done));
}

void Replica::maintain(std::move_only_function<Result<>(store::Store&)> work, Completion<> done) {
  run_on(range_dropper_,
         [this, queued = std::move(work), answer = std::move(done)]() mutable { answer(queued(store_)); });
}

void Replica::flush(Completion<> done) {
  run_on(cold_readers_, [this, answer = std::move(done)]() mutable { answer(store_.flush()); });
}

}  // namespace sibila::replica
