#include "replica/apply.h"

#include <algorithm>
#include <list>
#include <map>

#include "replica/counter.h"
#include "replica/dead.h"
#include "replica/index.h"
#include "replica/soundness.h"
#include "types/key_codec.h"

namespace sibila::replica {
namespace {

using model::CellWrite;
using storage::Family;

}  // namespace

/// One mutation being applied.
class Applier::Partition {
 public:
  Partition(Applier& applier, Edit& edit, const schema::Table& table, BytesView prefix, DeadPartition& dead,
            const DeletionList& deletions)
      : shard_id(applier.shard_id_),
        applier_(applier),
        edit_(edit),
        table_(table),
        prefix_(prefix),
        dead_(dead),
        deletions_(deletions) {}

  Result<> write_row(const model::RowWrite& row) {
    Bytes key = concat(prefix_, row.is_static ? kStaticTag : kRowTag);
    key += row.clustering.key;
    const std::size_t row_key_size = key.size();
    Record& record = applier_.record_;
    bool has_elements = false;
    for (const CellWrite& cell : row.cells) {
      const schema::Column* column = cell.element ? table_.find_column(cell.column) : nullptr;
      if (column == nullptr) continue;
      has_elements = true;
      append_element(key, *column, *cell.element);
      record.marker.reset();
      record.originals =
          types::key_is_lossy(*model::element_type(*column->type)) ? *cell.element : BytesView();
      record.cells.assign(1, cell_of(cell));
      TRY(store(key, row_key_size, record, false));
      key.resize(row_key_size);
    }
    record.marker = row.marker;
    record.originals = row.clustering.originals;
    record.cells.clear();
    for (const CellWrite& cell : row.cells) {
      if (cell.kind == CellWrite::Kind::kIncrement) {
        record.cells.push_back(TRY(increment(key, cell)));
      } else if (!cell.element) {
        record.cells.push_back(cell_of(cell));
      }
    }
    record.settle();
    return store(key, row_key_size, record, has_elements && !record.originals.empty());
  }

  /// With `led`, counters' cells hold increments, and the record that is stored in their place goes there.
  Result<> write_record(BytesView suffix, BytesView encoded, PartitionPatch* led) {
    const Bytes key = concat(prefix_, suffix);
    const BytesView place = TRY(place_in(table_, suffix));
    Record& record = applier_.record_;
    TRY(decode_record(encoded, record));
    if (led != nullptr) {
      for (Cell& cell : record.cells) {
        if (cell.kind != Cell::Kind::kCounter) continue;
        cell = TRY(increment(
            key,
            {.column = cell.column, .value = big_endian(counter_total(cell.value)), .stamp = cell.stamp}));
      }
    }
    TRY(store(key, prefix_.size() + place.size(), record, place == suffix && record.empty()));
    // Storing has added the deletions that a counter follows, which another replica may have missed.
    if (led != nullptr && !record.empty()) encode_record(record, led->records[Bytes(suffix)]);
    return {};
  }

  BytesView shard_id;

 private:
  Result<> store(BytesView key, std::size_t row_key_size, Record& record, bool even_if_empty) {
    const BytesView suffix = key.substr(prefix_.size());
    const BytesView place = suffix.substr(0, row_key_size - prefix_.size());
    if (!deletions_.empty()) record.drop_through(deletions_.deleted_at(place));
    TRY(dead_.filter(place, suffix, record));
    if (record.empty() && !even_if_empty) return {};
    const model::Stamp latest = record.latest();
    TRY(applier_.unswept_.note_written(edit_, prefix_, place, latest.timestamp));
    encode_record(record, applier_.encoded_);
    TRY(merge_live(key, applier_.encoded_));
    ++applier_.keys_written_;
    dead_.note_live(place);
    foresee_waste(key.substr(0, row_key_size), record, latest.expires_at);
    for (const schema::Index& index : table_.indexes)
      TRY(add_index_entries(edit_.batch, table_, index, key, record));
    return {};
  }

  /// A row that has just been read is stored whole, which spares its next read a merge.
  Result<> merge_live(BytesView key, BytesView record) {
    if (key != read_key_ || read_value_.empty() || edit_.batch.touches(Family::kLive)) {
      edit_.batch.merge(Family::kLive, key, record);
      return {};
    }
    Bytes merged;
    if (!merge_records(read_value_, record, merged)) return damaged("row");
    edit_.batch.put(Family::kLive, key, merged);
    return {};
  }

  /// By the key of the row, since a burial must see all of one.
  void foresee_waste(BytesView key, const Record& record, Seconds death) {
    const auto clears = [this](const Cell& cell) {
      const schema::Column* column =
          cell.kind == Cell::Kind::kTombstone ? table_.find_column(cell.column) : nullptr;
      return column != nullptr && column->type->is_multi_cell();
    };
    if (table_.has_multi_cell_columns && std::ranges::any_of(record.cells, clears)) {
      if (applier_.overwrites_.is_due(key)) applier_.on_overwritten({Bytes(key), concat(key, '\xFF')});
    }
    if (record.empty() || death == model::kNeverExpires) return;
    std::int32_t ttl = record.marker ? record.marker->ttl : 0;
    for (const Cell& cell : record.cells) ttl = std::max(ttl, cell.stamp.ttl);
    applier_.expiries.note(key, death, ttl);
  }

  Result<Bytes> stored_shards(const Bytes& key, schema::ColumnId column) {
    storage::View& view = edit_.view(Family::kLive, prefix_);
    if (key != read_key_) {
      read_key_ = key;
      if (!TRY(view.get(Family::kLive, key, read_value_))) read_value_.clear();
    }
    if (read_value_.empty()) return Bytes();
    Record stored;
    TRY(decode_record(read_value_, stored));
    DeletionList hidden = deletions_;
    if (applier_.unswept_.any_since(applier_.unswept_.mark())) TRY(load_unswept(view, prefix_, hidden));
    stored.drop_through(hidden.deleted_at(BytesView(key).substr(prefix_.size())));
    const Cell* cell = stored.find(column);
    if (cell == nullptr) return Bytes();
    return cell->kind == Cell::Kind::kTombstone ? delete_shards({}, cell->stamp.timestamp)
                                                : Bytes(cell->value);
  }

  Result<Cell> increment(const Bytes& key, const CellWrite& write) {
    const auto [entry, is_new] = counters_.try_emplace({key, write.column});
    Bytes& shards = entry->second;
    if (is_new) shards = TRY(stored_shards(key, write.column));
    shards = increment_counter(shards, shard_id, load_big_endian<std::int64_t>(write.value.data()),
                               write.stamp.timestamp);
    return Cell{write.column, Cell::Kind::kCounter, write.stamp, versions_.emplace_back(shards)};
  }

  Applier& applier_;
  Edit& edit_;
  const schema::Table& table_;
  BytesView prefix_;
  DeadPartition& dead_;
  const DeletionList& deletions_;
  /// A batch may increment one counter twice, and the store does not show the first time yet.
  std::map<std::pair<Bytes, schema::ColumnId>, Bytes> counters_;
  std::list<Bytes> versions_;
  /// The last row that was read for its counters, as it was before this job.
  Bytes read_key_;
  Bytes read_value_;
};

void Applier::forget(schema::Generation table) {
  has_dead_.erase(table);
  expiries.forget(table);
  deaths.forget(table);
}

Result<bool> Applier::has_dead(Edit& edit, schema::Generation table) {
  if (const auto known = has_dead_.find(table); known != has_dead_.end()) return known->second;
  const KeyRange keys = keys_of(table);
  const auto cursor = edit.view(Family::kDead).cursor(Family::kDead, storage::Reach::kAny);
  cursor->seek(keys.lower, keys.upper);
  TRY(cursor->status());
  return has_dead_[table] = cursor->valid();
}

Result<DeadPartition> Applier::delete_rows(Edit& edit, const schema::Table& table, BytesView prefix,
                                           const DeletionList& deletions) {
  DeadPartition dead = TRY(DeadPartition::open(edit, prefix, !TRY(has_dead(edit, table.generation))));
  if (deletions.empty()) return dead;
  note_dead(table.generation);
  TRY(dead.add(deletions));
  keys_written_ += deletions.fragments().size();
  for (const auto& [end, fragment] : deletions.fragments())
    deaths.note(prefix, fragment.deletion.made_at, table.options.gc_grace_seconds);
  if (TRY(unswept_.remove_covered(edit, table, prefix, dead.where_live(deletions))))
    dead.note_cleared(deletions);
  return dead;
}

Result<> Applier::apply(Edit& edit, const Catalog& catalog, const Patch& patch, Leading* leading) {
  for (const auto& [prefix, changes] : patch) {
    const schema::Table* table = catalog.find(generation_of(prefix));
    if (table == nullptr) return fail(ErrorCode::kBootstrapping, "The table has been dropped or truncated");
    TRY(check_partition(*table, prefix, changes));
    DeadPartition dead = TRY(delete_rows(edit, *table, prefix, changes.deletions));
    Partition partition(*this, edit, *table, prefix, dead, changes.deletions);
    PartitionPatch* stored = nullptr;
    if (leading != nullptr) {
      partition.shard_id = leading->shard_id;
      stored = &(leading->shards[prefix] = {changes.deletions});
    }
    for (const auto& [suffix, record] : changes.records) TRY(partition.write_record(suffix, record, stored));
  }
  return {};
}

Result<> Applier::apply(Edit& edit, const Catalog& catalog, std::span<const model::Mutation> mutations) {
  for (const model::Mutation& mutation : mutations) {
    // The catalog's table, which may have gained an index since the mutation was made.
    const schema::Table* table = catalog.find(mutation.table->generation);
    if (table == nullptr) continue;
    const Bytes prefix = partition_prefix(table->generation, mutation.partition_key);
    const DeletionList deletions = deletions_of(mutation);
    DeadPartition dead = TRY(delete_rows(edit, *table, prefix, deletions));
    Partition partition(*this, edit, *table, prefix, dead, deletions);
    for (const model::RowWrite& row : mutation.rows) TRY(partition.write_row(row));
  }
  return {};
}

}  // namespace sibila::replica
