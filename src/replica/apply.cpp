#include "replica/apply.h"

#include <map>

#include "replica/encoding.h"
#include "replica/index.h"
#include "replica/soundness.h"
#include "store/counter.h"
#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

using store::Change;

/// Turns the increments of one partition into new versions of this node's shards.
class CounterLeader {
 public:
  CounterLeader(store::Snapshot& snapshot, store::TableId table, store::Key partition, BytesView shard_id)
      : cursor_(snapshot, table), partition_(partition), shard_id_(shard_id) {}

  /// Those of the same write, which the store does not show yet.
  DeletionList deletions;

  Result<> lead(BytesView suffix, store::Record& record) {
    if (std::ranges::count(record.cells, store::Cell::Kind::kCounter, &store::Cell::kind) == 0) return {};
    const auto [entry, is_new] = rows_.try_emplace(Bytes(suffix));
    Row& row = entry->second;
    if (is_new) TRY(load(suffix, row));
    for (store::Cell& cell : record.cells) {
      if (cell.kind != store::Cell::Kind::kCounter) continue;
      Bytes& shards = row.shards[cell.column];
      shards =
          store::increment_counter(shards, shard_id_, store::counter_total(cell.value), cell.stamp.timestamp);
      cell.value = record.own(shards);
    }
    // This also adds the deletion that a counter follows, which another replica may have missed.
    record.drop_through(row.deleted_at);
    return {};
  }

 private:
  struct Row {
    Timestamp deleted_at = store::kNoTimestamp;
    /// A write may increment one counter twice, so these are kept up to date.
    std::map<schema::ColumnId, Bytes> shards;
  };

  Result<> load(BytesView suffix, Row& row) {
    const store::Key key = partition_.with(suffix);
    TRY(cursor_.open(key, store::Position::after(key).key()));
    row.deleted_at = deletions.deleted_at(suffix);
    if (const store::Fragment* covering = TRY(cursor_.deletions().newest_at(key)))
      row.deleted_at = std::max(row.deleted_at, covering->deletion.timestamp);
    if (!cursor_.is_valid()) return {};
    store::Record& stored = *TRY(cursor_.record());
    stored.drop_through(row.deleted_at);
    for (const store::Cell& cell : stored.cells) {
      row.shards[cell.column] = cell.kind == store::Cell::Kind::kCounter
                                    ? Bytes(cell.value)
                                    : store::delete_shards({}, cell.stamp.timestamp);
    }
    return {};
  }

  store::Cursor cursor_;
  const store::Key partition_;
  const BytesView shard_id_;
  std::map<Bytes, Row> rows_;
};

/// Replaces the batch's last partition, which starts there.
Result<> lead_counters(Edit& edit, std::size_t start, BytesView shard_id) {
  const Bytes increments = edit.batch.bytes.substr(start);
  edit.batch.bytes.resize(start);
  store::BatchReader reader(increments);
  SIBILA_CHECK(reader.next_partition());
  CounterLeader leader(*TRY(edit.lock(reader.table(), reader.partition())), reader.table(), reader.key(),
                       shard_id);
  edit.batch.begin_partition(reader.table(), reader.partition());
  Change change;
  for (store::BatchReader first_pass = reader; first_pass.next_change(change);) {
    if (change.kind != Change::Kind::kDeletion) continue;
    leader.deletions.add(change.suffix, change.end, change.deletion);
    edit.batch.add_deletion(change.suffix, change.end, change.deletion);
  }
  store::Record record;
  while (reader.next_change(change)) {
    if (change.kind == Change::Kind::kDeletion) continue;
    TRY(decode_record(change.record, record));
    TRY(leader.lead(change.suffix, record));
    if (!record.empty() || !record.originals.empty()) edit.batch.add_record(change.suffix, record);
  }
  edit.batch.end_partition();
  return {};
}

/// For the records of the batch's last partition, which starts there.
Result<> index_partition(store::Batch& batch, std::size_t start, const schema::Table& table) {
  store::Batch entries;
  store::BatchReader reader(BytesView(batch.bytes).substr(start));
  SIBILA_CHECK(reader.next_partition());
  const store::Key partition = reader.key();
  store::Record record;
  for (Change change; reader.next_change(change);) {
    if (change.kind == Change::Kind::kDeletion) continue;
    TRY(decode_record(change.record, record));
    for (const schema::Index& index : table.indexes)
      TRY(add_index_entries(entries, table, index, partition.with(change.suffix), record));
  }
  batch.bytes += entries.bytes;
  return {};
}

Result<> finish_partition(Edit& edit, std::size_t start, const schema::Table& table,
                          std::optional<BytesView> shard_id) {
  if (shard_id) TRY(lead_counters(edit, start, *shard_id));
  if (!table.indexes.empty()) TRY(index_partition(edit.batch, start, table));
  return {};
}

bool has_increments(const model::Mutation& mutation) {
  return std::ranges::any_of(mutation.rows, [](const model::RowWrite& row) {
    return std::ranges::count(row.cells, model::CellWrite::Kind::kIncrement, &model::CellWrite::kind) != 0;
  });
}

}  // namespace

Result<> apply_mutations(Edit& edit, const Catalog& catalog, std::span<const model::Mutation> mutations,
                         BytesView shard_id) {
  for (const model::Mutation& mutation : mutations) {
    // The catalog's table, which may have gained an index since the mutation was made.
    const schema::Table* table = catalog.find(mutation.table->generation);
    if (table == nullptr) continue;
    const std::size_t start = edit.batch.bytes.size();
    edit.batch.begin_partition(table->generation, mutation.partition_key);
    add_mutation(edit.batch, mutation);
    edit.batch.end_partition();
    TRY(finish_partition(edit, start, *table,
                         has_increments(mutation) ? std::optional(shard_id) : std::nullopt));
  }
  return {};
}

Result<> apply_patch(Edit& edit, const Catalog& catalog, const Patch& patch,
                     std::optional<BytesView> shard_id) {
  for (const auto& [prefix, changes] : patch) {
    const schema::Table* table = catalog.find(generation_of(prefix));
    if (table == nullptr || table->generation != generation_of(prefix))
      return fail(ErrorCode::kBootstrapping, "The table has been dropped or truncated");
    TRY(check_partition(*table, prefix, changes));
    const std::size_t start = edit.batch.bytes.size();
    append_partition(edit.batch.bytes, prefix, changes);
    TRY(finish_partition(edit, start, *table, shard_id));
  }
  return {};
}

}  // namespace sibila::replica
