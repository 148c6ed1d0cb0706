#include "replica/replica.h"

#include "replica/scan.h"
#include "ring/consistency.h"

namespace sibila::replica {
namespace {

/// A read leaves its caller's thread after this many keys, and then takes turns with other long reads.
constexpr std::size_t kKeysOnCaller = 2'000;
constexpr std::size_t kKeysPerTurn = 50'000;
constexpr std::size_t kReaderThreads = 4;

}  // namespace

struct Replica::Reading {
  Reading(std::unique_ptr<storage::View> snapshot, const model::Read& read, model::RowSink& sink,
          const Unswept* unswept, bool use_index, Completion<> on_done)
      : view(std::move(snapshot)), scan(read, sink, *view, unswept, use_index), done(std::move(on_done)) {}

  std::unique_ptr<storage::View> view;
  Scan scan;
  Completion<> done;
  /// Reclaiming a truncated or dropped table takes its rows out of snapshots too. This makes it wait.
  CatalogPtr catalog;
};

Replica::Replica(storage::Storage& storage, Clock& clock, Random& random, Identity identity,
                 const Settings& settings)
    : storage_(storage),
      clock_(clock),
      random_(random),
      identity_(std::move(identity)),
      threaded_(settings.threaded),
      applier_(unswept_, identity_.host_id),
      writer_(storage, settings.sync, settings.threaded, settings.schedule_sync),
      readers_("reader", kReaderThreads) {}

Replica::~Replica() {
  readers_.stop();
  if (maintenance_) maintenance_->stop();
}

Result<std::unique_ptr<Replica>> Replica::open(storage::Storage& storage, Clock& clock, Random& random,
                                               Settings settings) {
  Identity identity = TRY(load_or_make_identity(storage, random));
  std::unique_ptr<Replica> replica(new Replica(storage, clock, random, std::move(identity), settings));
  const auto view = storage.latest();
  TRY(replica->metadata_.load(*view, std::move(settings.base_schema)));
  TRY(replica->unswept_.load(*view));
  Bytes state;
  replica->was_member_ =
      TRY(view->get(storage::Family::kMetadata, section_key(Section::kCluster, {}), state));
  replica->maintenance_ =
      std::make_unique<Maintenance>(Maintenance::Parts{storage, replica->writer_, replica->metadata_,
                                                       replica->unswept_, replica->applier_, clock},
                                    settings.threaded);
  if (replica->was_member_) {
    replica->set_horizons({});
  } else {
    // Not for a member, whose write times must stay close to those of the other nodes.
    TRY(replica->write_clock_.load(*view, settings.files_written_at));
  }
  replica->applier_.on_overwritten =
      std::bind_front(&Maintenance::report_overwritten, replica->maintenance_.get());
  return replica;
}

bool Replica::is_built(const schema::Index& index) const {
  const CatalogPtr catalog = metadata_.catalog();
  return catalog->tables.contains(index.generation) && !catalog->building.contains(index.generation);
}

void Replica::change_schema(model::SchemaEdit edit, Completion<> done) {
  auto job = [this, make_next = std::move(edit)](Edit& writing) mutable -> Result<> {
    std::optional<schema::Schema> next = TRY(make_next(*schema()));
    if (!next) return {};
    next->version = random_.uuid();
    return metadata_.change(writing, *std::move(next));
  };
  writer_.submit(std::move(job), Writer::Durability::kSynced, std::move(done));
}

Completion<> Replica::after_sync(Completion<> done) {
  return [this, answer = std::move(done)](Result<> outcome) mutable {
    if (!outcome) return answer(std::move(outcome));
    writer_.await_sync(std::move(answer));
  };
}

void Replica::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  if (ring::is_serial(read.consistency)) done = after_sync(std::move(done));
  const bool was_built = read.index != nullptr && is_built(*read.index);
  const std::uint64_t mark = unswept_.mark();
  auto view = storage_.snapshot();
  view->may_block = !threaded_;
  CatalogPtr catalog = metadata_.catalog();
  if (catalog->find(read.table->generation) == nullptr) return done({});
  auto reading =
      std::make_unique<Reading>(std::move(view), read, sink, unswept_.any_since(mark) ? &unswept_ : nullptr,
                                was_built && is_built(*read.index), std::move(done));
  reading->catalog = std::move(catalog);
  advance(std::move(reading));
}

void Replica::advance(std::unique_ptr<Reading> reading) {
  const std::size_t budget = reading->view->may_block ? kKeysPerTurn : kKeysOnCaller;
  Result<bool> complete = reading->scan.run(threaded_ ? budget : SIZE_MAX);
  if (complete ? !*complete : storage::is_cold(complete.error())) {
    reading->view->may_block = true;
    return readers_.post([this, rest = std::move(reading)]() mutable { advance(std::move(rest)); });
  }
  keys_read_.fetch_add(reading->scan.keys_read(), std::memory_order_relaxed);
  maintenance_->report(std::move(reading->scan.waste()));
  Completion<> done = std::move(reading->done);
  reading.reset();
  done(complete ? Result<>() : Failure(std::move(complete).error()));
}

Result<> Replica::apply_mutations(Edit& edit, std::span<const model::Mutation> mutations) {
  TRY(applier_.apply(edit, *metadata_.catalog(), mutations));
  if (!mutations.empty()) write_clock_.note_write(edit);
  return {};
}

void Replica::write(std::vector<model::Mutation> mutations, model::WriteOptions /*options*/,
                    Completion<> done) {
  auto job = [this, all = std::move(mutations)](Edit& edit) { return apply_mutations(edit, all); };
  writer_.submit(std::move(job), Writer::Durability::kAsConfigured, std::move(done));
}

void Replica::merge(Patch patch, Completion<> done) {
  auto job = [this, all = std::move(patch)](Edit& edit) -> Result<> {
    TRY(apply(edit, all));
    write_clock_.note_write(edit);
    return {};
  };
  writer_.submit(std::move(job), Writer::Durability::kAsConfigured, std::move(done));
}

void Replica::inspect(Inspection look, Completion<> done) {
  auto task = [view = storage_.snapshot(), work = std::move(look), answer = std::move(done)]() mutable {
    Result<> outcome = work(*view);
    view.reset();
    answer(std::move(outcome));
  };
  threaded_ ? readers_.post(std::move(task)) : task();
}

Result<Patch> Replica::lead(Edit& edit, const Patch& increments, BytesView shard_id) {
  Applier::Leading leading{shard_id};
  TRY(applier_.apply(edit, *metadata_.catalog(), increments, &leading));
  return std::move(leading.shards);
}

Result<std::vector<model::RowCopy>> Replica::read_in_job(Edit& edit, const model::Read& read) {
  model::CopyingSink sink(read.expected_rows);
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  storage::View& view = keys != nullptr && keys->size() == 1
                            ? edit.view(storage::Family::kLive,
                                        token_prefix(read.table->generation, ring::token_of(keys->front())))
                            : edit.view(storage::Family::kLive);
  Scan scan(read, sink, view, unswept_.any_since(unswept_.mark()) ? &unswept_ : nullptr, false);
  TRY(scan.run(SIZE_MAX));
  maintenance_->report(std::move(scan.waste()));
  return std::move(sink.rows);
}

void Replica::update(model::Update update, Completion<> done) {
  // The job keeps the catalog, so that a TRUNCATE ahead of it in the queue leaves it all the rows to decide
  // on.
  auto job = [this, catalog = metadata_.catalog(), work = std::move(update)](Edit& edit) mutable -> Result<> {
    for (const model::Read& read : work.reads) {
      if (catalog->find(read.table->generation) == nullptr)
        return invalid("Table {}.{} was dropped or truncated during the write", read.table->keyspace,
                       read.table->name);
    }
    std::vector<std::vector<model::RowCopy>> rows;
    rows.reserve(work.reads.size());
    for (const model::Read& read : work.reads) rows.push_back(TRY(read_in_job(edit, read)));
    const Timestamp write_time = work.serial_consistency
                                     ? TRY(write_clock_.time_to_replace(edit, work.reads.front()))
                                     : clock_.next_timestamp();
    const std::vector<model::Mutation> mutations = TRY(work.decide(rows, write_time));
    if (work.serial_consistency && mutations.empty()) edit.require_sync();
    return apply_mutations(edit, mutations);
  };
  writer_.submit(std::move(job), Writer::Durability::kAsConfigured, std::move(done));
}

}  // namespace sibila::replica
