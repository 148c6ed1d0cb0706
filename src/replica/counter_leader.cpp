#include "replica/counter_leader.h"

#include <algorithm>

#include "base/pooled.h"
#include "replica/deletion_list.h"
#include "store/counter.h"
#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

struct LeaderBuffers {
  void clear() {
    cursor.detach();
    clear_keeping(records, 1 << 10);
    row.clear();
    version.clear();
  }

  store::Cursor cursor;
  std::vector<store::Change> records;
  store::Record row;
  store::Record version;
  /// One for each cell of `row`.
  std::vector<Bytes> shards;
  Bytes after_row;
};

class CounterLeader {
 public:
  CounterLeader(store::Snapshot& snapshot, store::TableId table, store::Key partition, BytesView shard_id)
      : partition_(partition), shard_id_(shard_id) {
    cursor_.attach(snapshot, table);
  }

  Result<> lead(store::BatchReader& changes, store::Batch& out) {
    std::vector<store::Change>& records = buffers_->records;
    for (store::Change change; changes.next_change(change);) {
      if (change.kind == store::Change::Kind::kDeletion) {
        deletions_.add(change.suffix, change.end, change.deletion);
        out.add_deletion(change.suffix, change.end, change.deletion);
      } else {
        records.push_back(change);
      }
    }
    // A write may increment one counter twice. Each increment is a shard of its own, so merging keeps both.
    std::ranges::sort(records, {}, &store::Change::suffix);
    store::Record& row = buffers_->row;
    for (auto next = records.begin(); next != records.end();) {
      const BytesView suffix = next->suffix;
      TRY(decode_record(next->record, row));
      for (++next; next != records.end() && next->suffix == suffix; ++next) {
        TRY(decode_record(next->record, buffers_->version));
        row.merge(buffers_->version);
      }
      TRY(lead_row(suffix, row));
      if (!row.empty() || !row.originals.empty()) out.add_record(suffix, row);
    }
    return {};
  }

 private:
  Result<> lead_row(BytesView suffix, store::Record& row) {
    if (std::ranges::count(row.cells, store::Cell::Kind::kCounter, &store::Cell::kind) == 0) return {};
    const store::Key key = partition_.with(suffix);
    buffers_->after_row.assign(suffix).push_back('\0');
    TRY(cursor_.open(key, partition_.with(buffers_->after_row)));
    Timestamp deleted_at = deletions_.deleted_at(suffix);
    if (const store::Fragment* covering = TRY(cursor_.deletions().newest_at(key)))
      deleted_at = std::max(deleted_at, covering->deletion.timestamp);
    store::Record* stored = cursor_.is_valid() ? TRY(cursor_.record()) : nullptr;
    if (stored != nullptr) stored->drop_through(deleted_at);

    buffers_->shards.resize(row.cells.size());
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i].kind == store::Cell::Kind::kCounter)
        increment(row.cells[i], stored != nullptr ? stored->find(row.cells[i].column) : nullptr,
                  buffers_->shards[i]);
    }
    // This also adds the deletion that a counter follows, which another replica may have missed.
    row.drop_through(deleted_at);
    return {};
  }

  /// The cell's new value is kept in `shards`.
  void increment(store::Cell& cell, const store::Cell* stored, Bytes& shards) const {
    if (stored == nullptr) {
      shards.clear();
    } else if (stored->kind == store::Cell::Kind::kCounter) {
      shards.assign(stored->value);
    } else {
      shards = store::delete_shards({}, stored->stamp.timestamp);
    }
    shards = store::increment_counter(std::move(shards), shard_id_, store::counter_total(cell.value),
                                      cell.stamp.timestamp);
    cell.value = shards;
  }

  const store::Key partition_;
  const BytesView shard_id_;
  /// Those of the same write, which the store does not show yet.
  DeletionList deletions_;
  const Pooled<LeaderBuffers> buffers_ = Pool<LeaderBuffers>::take();
  store::Cursor& cursor_ = buffers_->cursor;
};

}  // namespace

Result<> lead_counters(Edit& edit, BytesView increments, BytesView shard_id) {
  store::BatchReader reader(increments);
  SIBILA_CHECK(reader.next_partition());
  store::Snapshot& snapshot = *TRY(edit.lock(reader.table(), reader.partition()));
  edit.batch.begin_partition(reader.table(), reader.partition());
  TRY(CounterLeader(snapshot, reader.table(), reader.key(), shard_id).lead(reader, edit.batch));
  edit.batch.end_partition();
  return {};
}

}  // namespace sibila::replica
