#include "replica/apply.h"

#include "replica/counter_leader.h"
#include "replica/index.h"
#include "replica/soundness.h"

namespace sibila::replica {
namespace {

Result<> add_entries_of(BytesView partition, const schema::Table& table, store::Batch& batch) {
  store::BatchReader reader(partition);
  SIBILA_CHECK(reader.next_partition());
  const store::Key key = reader.key();
  store::Record record;
  for (store::Change change; reader.next_change(change);) {
    if (change.kind == store::Change::Kind::kDeletion) {
      add_index_entries_of_deletion(batch, table, key.with(change.suffix));
      continue;
    }
    TRY(decode_record(change.record, record));
    for (const schema::Index& index : table.indexes)
      TRY(add_index_entries(batch, table, index, key.with(change.suffix), record));
  }
  return {};
}

/// `partition` is encoded, and is not in the job's batch yet.
Result<> apply_partition(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, const schema::Table& table,
                         BytesView partition, std::optional<BytesView> shard_id) {
  // A table of counters has no index.
  if (shard_id && table.has_counters()) return lead_counters(edit, partition, *shard_id);
  if (!table.dependent_views.empty() || table.is_ledger()) TRY(upkeep.add(edit, catalog, table, partition));
  edit.batch.bytes += partition;
  return table.indexes.empty() ? Result<>() : add_entries_of(partition, table, edit.batch);
}

Result<const schema::Table*> table_of_patch(const Catalog& catalog, schema::Generation generation) {
  const schema::Table* table = catalog.find(generation);
  if (table != nullptr && table->generation == generation) return table;
  return fail(ErrorCode::kBootstrapping, "The table has been dropped or truncated");
}

}  // namespace

Result<> apply_mutations(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, BytesView encoded,
                         BytesView shard_id) {
  for (store::BatchReader reader(encoded); !reader.rest().empty();) {
    const BytesView partition = reader.take_partition();
    // The catalog's table, which may have gained an index since the mutation was made.
    if (const schema::Table* table = catalog.find(reader.table()))
      TRY(apply_partition(edit, catalog, upkeep, *table, partition, shard_id));
  }
  return {};
}

Result<> apply_patch(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, const Patch& patch,
                     std::optional<BytesView> shard_id) {
  Bytes partition;
  for (const auto& [prefix, changes] : patch) {
    const schema::Table* table = TRY(table_of_patch(catalog, generation_of(prefix)));
    TRY(check_partition(*table, prefix, changes));
    partition.clear();
    append_partition(partition, prefix, changes);
    TRY(apply_partition(edit, catalog, upkeep, *table, partition, shard_id));
  }
  return {};
}

Result<> apply_patch(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, BytesView encoded) {
  for (store::BatchReader reader(encoded); !reader.rest().empty();) {
    const BytesView partition = reader.take_partition();
    if (!reader.ok()) return store::damaged("patch");
    const schema::Table* table = TRY(table_of_patch(catalog, reader.table()));
    TRY(check_partition(*table, partition));
    TRY(apply_partition(edit, catalog, upkeep, *table, partition, std::nullopt));
  }
  return {};
}

Result<> index_patch(Edit& edit, const Catalog& catalog, const Upkeep& upkeep, BytesView encoded) {
  for (store::BatchReader reader(encoded); !reader.rest().empty();) {
    const BytesView partition = reader.take_partition();
    const schema::Table& table = *TRY(table_of_patch(catalog, reader.table()));
    TRY(table.is_ledger() ? upkeep.add_timers(edit.batch, table, partition)
                          : add_entries_of(partition, table, edit.batch));
  }
  return {};
}

}  // namespace sibila::replica
