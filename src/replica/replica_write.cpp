// The methods of Replica that write rows.
#include "base/pooled.h"
#include "replica/apply.h"
#include "replica/encoding.h"
#include "replica/replica.h"
#include "replica/scan.h"
#include "replica/write_time.h"

namespace sibila::replica {
namespace {

struct EncodedMutations {
  void clear() { batch.clear_keeping(2 << 10); }

  store::Batch batch;
};

Pooled<EncodedMutations> encoded_form(model::Mutations mutations) {
  Pooled<EncodedMutations> encoded = Pool<EncodedMutations>::take();
  encode_mutations(encoded->batch, mutations);
  return encoded;
}

/// The rows of each of an update's reads.
struct RowsRead {
  void clear() { clear_keeping(by_read, 1 << 10); }

  std::vector<std::vector<model::RowCopy>> by_read;
};

Result<std::vector<model::RowCopy>> read_locked(Edit& edit, const model::Read& read) {
  store::Snapshot* snapshot = nullptr;
  for (const Bytes& key : std::get<model::PartitionKeys>(read.partitions))
    snapshot = TRY(edit.lock(read.table->generation, key));
  model::CopyingSink sink(read.expected_rows);
  if (snapshot != nullptr) TRY(Scan(read, sink, *snapshot, false).run(SIZE_MAX));
  return std::move(sink.rows);
}

}  // namespace

void Replica::write(model::Mutations mutations, model::WriteOptions options, Completion<> done) {
  auto job = [this, encoded = encoded_form(mutations)](Edit& edit) -> Result<> {
    TRY(apply_mutations(edit, metadata_.catalog_for_job(), upkeep_alone_, encoded->batch.bytes,
                        identity_.host_id));
    TRY(changes_.note(edit.batch, 0, {}));
    // Its write times were drawn before its round ran, so a floor that the round has noted covers them.
    if (!edit.has_clock_floor()) note_clock_floor(clock_, edit.batch);
    return {};
  };
  writer_.submit(std::move(job),
                 options.is_derived ? Writer::Durability::kNone : Writer::Durability::kAsConfigured,
                 std::move(done));
}

void Replica::update(model::Update& update, Completion<> done) {
  // The job keeps the catalog, so that a TRUNCATE that runs before it leaves it all the rows to decide on.
  auto job = [this, catalog = metadata_.catalog(), &update](Edit& edit) {
    return decide_and_write(edit, *catalog, update);
  };
  writer_.submit(pooled(std::move(job)), Writer::Durability::kAsConfigured, std::move(done));
}

Result<> Replica::decide_and_write(Edit& edit, const Catalog& catalog, model::Update& update) {
  for (const model::Read& read : update.reads) {
    if (catalog.find(read.table->generation) == nullptr)
      return invalid("Table {}.{} was dropped or truncated during the write", read.table->keyspace,
                     read.table->name);
  }
  const Pooled<RowsRead> rows = Pool<RowsRead>::take();
  for (const model::Read& read : update.reads) rows->by_read.push_back(TRY(read_locked(edit, read)));
  const Timestamp write_time = update.serial_consistency
                                   ? TRY(time_to_replace(clock_, edit.last_snapshot(), update.reads.front()))
                                   : clock_.next_timestamp();
  const model::Mutations mutations = TRY(update.decide(rows->by_read, write_time));
  if (mutations.empty()) {
    if (update.serial_consistency) edit.require_sync();
    return {};
  }
  TRY(apply_mutations(edit, metadata_.catalog_for_job(), upkeep_alone_, encoded_form(mutations)->batch.bytes,
                      identity_.host_id));
  TRY(changes_.note(edit.batch, 0, {}));
  note_clock_floor(clock_, edit.batch);
  return {};
}

void Replica::merge(Patch patch, Completion<> done) {
  auto job = [this, all = std::move(patch)](Edit& edit) -> Result<> {
    TRY(apply_patch(edit, metadata_.catalog_for_job(), upkeep_alone_, all, std::nullopt));
    TRY(changes_.note(edit.batch, 0, {}));
    note_clock_floor(clock_, edit.batch);
    return {};
  };
  writer_.submit(std::move(job), Writer::Durability::kAsConfigured, std::move(done));
}

Result<> Replica::apply_encoded(Edit& edit, BytesView patch, Provenance provenance) {
  const std::size_t start = edit.batch.bytes.size();
  TRY(apply_patch(edit, metadata_.catalog_for_job(), {clock_}, patch));
  return changes_.note(edit.batch, start, provenance);
}

Result<> Replica::index_imported(Edit& edit, BytesView patch) {
  return index_patch(edit, metadata_.catalog_for_job(), {clock_}, patch);
}

Result<Patch> Replica::lead(Edit& edit, const Patch& increments, BytesView shard_id) {
  const std::size_t start = edit.batch.bytes.size();
  TRY(apply_patch(edit, metadata_.catalog_for_job(), {clock_}, increments, shard_id));
  // A table of counters has no index, so those are its partitions alone.
  Patch shards = TRY(decode_patch(BytesView(edit.batch.bytes).substr(start)));
  TRY(changes_.note(edit.batch, start, {}));
  return shards;
}

}  // namespace sibila::replica
