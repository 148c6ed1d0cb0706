#include "replica/replica.h"

#include "replica/apply.h"
#include "replica/scan.h"
#include "replica/write_time.h"
#include "ring/consistency.h"

namespace sibila::replica {
namespace {

/// A read leaves its caller's thread after this many keys, and then takes turns with other long reads.
constexpr std::size_t kKeysOnCaller = 5'000;
constexpr std::size_t kKeysPerTurn = 50'000;
/// These mostly wait, and a disk is quickest with many requests at once.
constexpr std::size_t kColdReaders = 16;
constexpr std::size_t kLongReaders = 4;

Result<std::vector<model::RowCopy>> read_locked(Edit& edit, const model::Read& read) {
  store::Snapshot* snapshot = nullptr;
  for (const Bytes& key : std::get<model::PartitionKeys>(read.partitions))
    snapshot = TRY(edit.lock(read.table->generation, key));
  model::CopyingSink sink(read.expected_rows);
  if (snapshot != nullptr) TRY(Scan(read, sink, *snapshot, false).run(SIZE_MAX));
  return std::move(sink.rows);
}

}  // namespace

struct Replica::Reading {
  Reading(store::Snapshot taken, const model::Read& read, model::RowSink& sink, bool use_index,
          Completion<> on_done)
      : snapshot(std::move(taken)), scan(read, sink, snapshot, use_index), done(std::move(on_done)) {}

  store::Snapshot snapshot;
  Scan scan;
  Completion<> done;
  bool is_long = false;
};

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
      long_readers_("scanner", kLongReaders) {}

Replica::~Replica() {
  // A read goes from the first of these to the second, and never back.
  cold_readers_.stop();
  long_readers_.stop();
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
}

Horizons Replica::horizons() const {
  const Seconds now = clock_.now_seconds();
  const std::lock_guard lock(horizons_mutex_);
  return agreed_horizons_.value_or(Horizons{now, now});
}

std::optional<store::Retention> Replica::retention_of(store::TableId table) const {
  // Nothing can arrive late in a table whose write times are sequences, so its tombstones need no grace.
  constexpr Seconds kAfterErasures = 1;
  if (table >= kFirstSection)
    return store::Retention{.expired = kAfterErasures, .purge_before = kAfterErasures};
  const CatalogPtr catalog = metadata_.held_catalog_with(table);
  if (!catalog) return std::nullopt;
  const schema::TablePtr& owner = catalog->tables.at(table);
  const Horizons past = horizons();
  if (owner->generation == table) return store::Retention{owner, past.expired, past.purge_before(*owner)};
  const Seconds expired = std::max(past.expired, kAfterErasures);
  return store::Retention{
      .expired = expired, .purge_before = expired, .is_loading = catalog->building.contains(table)};
}

bool Replica::is_built(const schema::Index& index) const {
  return metadata_.catalog()->is_built(index.generation);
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
  TRY(store_.catch_up());
  for (const auto& [table, usage] : store_.usage().tables) TRY(store_.compact(table));
  return {};
}

Result<> Replica::set_schema(Edit& edit, schema::Schema next) {
  TRY(metadata_.change(edit, std::move(next)));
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

void Replica::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  if (ring::is_serial(read.consistency)) done = after_sync(std::move(done));
  // While the catalog is held, the store keeps its tables. So the snapshot has all of this one, and of its
  // index if that is built. It must still be current afterwards, or writes would have stopped adding to the
  // index.
  CatalogPtr catalog = metadata_.catalog();
  store::Snapshot snapshot = store_.snapshot();
  snapshot.access.may_block = !threaded_;
  if (catalog->find(read.table->generation) == nullptr) return done({});
  const bool use_index =
      read.index != nullptr && catalog->is_built(read.index->generation) && is_built(*read.index);
  catalog.reset();
  advance(std::make_unique<Reading>(std::move(snapshot), read, sink, use_index, std::move(done)));
}

void Replica::advance(std::unique_ptr<Reading> reading) {
  disk::Access& access = reading->snapshot.access;
  Result<bool> complete = reading->scan.run(!threaded_         ? SIZE_MAX
                                            : reading->is_long ? kKeysPerTurn
                                                               : kKeysOnCaller);
  const bool is_cold = std::exchange(access.would_block, false);
  if (complete ? !*complete : is_cold) {
    // A long read that needs each page once would only push out of the cache what short ones need.
    reading->is_long = complete.has_value();
    access = {.may_block = true, .is_worth_caching = !(reading->is_long && reading->scan.is_one_pass())};
    Worker& readers = reading->is_long ? long_readers_ : cold_readers_;
    return readers.post([this, rest = std::move(reading)]() mutable { advance(std::move(rest)); });
  }
  keys_read_.fetch_add(reading->scan.keys_read(), std::memory_order_relaxed);
  if (!reading->scan.suspects.empty()) indexer_.report(std::move(reading->scan.suspects));
  Completion<> done = std::move(reading->done);
  reading.reset();
  done(complete ? Result<>() : Failure(std::move(complete).error()));
}

Result<> Replica::apply_own(Edit& edit, std::span<const model::Mutation> mutations) {
  TRY(apply_mutations(edit, *metadata_.catalog(), mutations, identity_.host_id));
  if (!mutations.empty()) note_clock_floor(clock_, edit.batch);
  return {};
}

Result<> Replica::apply(Edit& edit, const Patch& patch) {
  return apply_patch(edit, *metadata_.catalog(), patch, std::nullopt);
}

Result<Patch> Replica::lead(Edit& edit, const Patch& increments, BytesView shard_id) {
  const std::size_t start = edit.batch.bytes.size();
  TRY(apply_patch(edit, *metadata_.catalog(), increments, shard_id));
  // A table of counters has no index, so those are its partitions alone.
  return decode_patch(BytesView(edit.batch.bytes).substr(start));
}

void Replica::write(std::vector<model::Mutation> mutations, model::WriteOptions /*options*/,
                    Completion<> done) {
  auto job = [this, all = std::move(mutations)](Edit& edit) { return apply_own(edit, all); };
  writer_.submit(std::move(job), Writer::Durability::kAsConfigured, std::move(done));
}

void Replica::merge(Patch patch, Completion<> done) {
  auto job = [this, all = std::move(patch)](Edit& edit) -> Result<> {
    TRY(apply(edit, all));
    note_clock_floor(clock_, edit.batch);
    return {};
  };
  writer_.submit(std::move(job), Writer::Durability::kAsConfigured, std::move(done));
}

void Replica::inspect(Inspection look, Completion<> done) {
  auto task = [snapshot = store_.snapshot(), work = std::move(look), answer = std::move(done)]() mutable {
    Result<> outcome = work(snapshot);
    snapshot = {};
    answer(std::move(outcome));
  };
  run_on(cold_readers_, std::move(task));
}

void Replica::run_on(Worker& worker, Task task) const {
  threaded_ ? worker.post(std::move(task)) : task();
}

void Replica::drop_ranges(schema::Generation table, std::vector<model::TokenRange> ranges,
                          Completion<> done) {
  auto task = [this, table, dropped = std::move(ranges), answer = std::move(done)]() mutable {
    answer(dropped.empty() ? Result<>() : store_.drop_ranges(table, dropped));
  };
  run_on(range_dropper_, std::move(task));
}

void Replica::forget_dropped_tables(Completion<> done) {
  auto task = [this, answer = std::move(done)]() mutable { answer(store_.catch_up()); };
  run_on(range_dropper_, std::move(task));
}

void Replica::update(model::Update update, Completion<> done) {
  // The job keeps the catalog, so that a TRUNCATE that runs before it leaves it all the rows to decide on.
  auto job = [this, catalog = metadata_.catalog(), work = std::move(update)](Edit& edit) mutable -> Result<> {
    for (const model::Read& read : work.reads) {
      if (catalog->find(read.table->generation) == nullptr)
        return invalid("Table {}.{} was dropped or truncated during the write", read.table->keyspace,
                       read.table->name);
    }
    std::vector<std::vector<model::RowCopy>> rows;
    rows.reserve(work.reads.size());
    for (const model::Read& read : work.reads) rows.push_back(TRY(read_locked(edit, read)));
    const Timestamp write_time = work.serial_consistency
                                     ? TRY(time_to_replace(clock_, edit.last_snapshot(), work.reads.front()))
                                     : clock_.next_timestamp();
    const std::vector<model::Mutation> mutations = TRY(work.decide(rows, write_time));
    if (work.serial_consistency && mutations.empty()) edit.require_sync();
    return apply_own(edit, mutations);
  };
  writer_.submit(std::move(job), Writer::Durability::kAsConfigured, std::move(done));
}

}  // namespace sibila::replica
