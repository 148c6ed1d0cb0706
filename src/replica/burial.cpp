#include "replica/burial.h"

#include <algorithm>
#include <optional>

#include "replica/dead.h"

namespace sibila::replica {
namespace {

using storage::Family;

class Burial {
 public:
  Burial(Edit& edit, const schema::Table& table, Horizons past, Forecast& deaths, storage::Cursor& cursor)
      : edit_(edit),
        table_(table),
        now_(past.expired),
        purge_before_(past.purge_before(table)),
        deaths_(deaths),
        cursor_(cursor) {}

  /// Call it last.
  void leave_partition() {
    if (dead_) dead_->store_head();
    dead_.reset();
  }
  std::size_t removed() const { return removed_; }

  /// Handles the row that the cursor is at, and moves past it. Returns how many keys it has.
  Result<std::size_t> visit_row() {
    if (prefix_.empty() || !cursor_.key().starts_with(prefix_)) {
      leave_partition();
      Bytes partition_key;
      prefix_ = TRY(split_partition(cursor_.key(), partition_key));
    }
    if (suffix().front() == kHeadTag) return cursor_.next(), 1;

    const Bytes key = concat(prefix_, TRY(place_in(table_, suffix())));
    const bool has_record = cursor_.key() == key;
    const Bytes value(has_record ? cursor_.value() : BytesView());
    Record row;
    if (has_record) {
      TRY(decode_record(value, row));
      cursor_.next();
    }
    std::size_t keys = 1;
    bool has_live_element = false;
    for (; cursor_.valid() && cursor_.key().starts_with(key); cursor_.next(), ++keys) {
      has_live_element = TRY(visit_element(row)) || has_live_element;
    }
    TRY(cursor_.status());
    if (has_record) TRY(settle_row(key, row, has_live_element));
    return keys;
  }

 private:
  BytesView suffix() const { return cursor_.key().substr(prefix_.size()); }

  Result<> bury(BytesView key, const Record& record) {
    erase(key);
    if (record.empty() || record.death() < purge_before_) return {};
    if (!dead_) dead_.emplace(TRY(DeadPartition::open(edit_, prefix_, false)));
    dead_->bury(key.substr(prefix_.size()), record);
    deaths_.note(prefix_, record.death(), table_.options.gc_grace_seconds);
    return {};
  }

  void erase(BytesView key) {
    edit_.batch.erase(Family::kLive, key);
    ++removed_;
  }

  /// Whether it is live.
  Result<bool> visit_element(const Record& row) {
    Record element;
    TRY(decode_record(cursor_.value(), element));
    if (element.cells.size() != 1) return damaged("collection");
    const Cell& cell = element.cells.front();
    const Cell* cleared = row.find(cell.column);
    if (table_.has_dropped(cell.column, cell.stamp.timestamp) ||
        (cleared != nullptr && cell.stamp.timestamp <= cleared->stamp.timestamp)) {
      erase(cursor_.key());
      return false;
    }
    if (!cell.is_live(now_)) TRY(bury(cursor_.key(), element));
    return cell.is_live(now_);
  }

  Result<> settle_row(BytesView key, Record& row, bool has_live_element) {
    const auto is_dropped = [&](const Cell& cell) {
      return table_.has_dropped(cell.column, cell.stamp.timestamp);
    };
    const bool shrank = std::erase_if(row.cells, is_dropped) > 0;
    const bool live = has_live_element || (row.marker && now_ < row.marker->expires_at) ||
                      std::ranges::any_of(row.cells, [&](const Cell& cell) { return cell.is_live(now_); });
    if (!live) return bury(key, row);
    if (shrank) {
      Bytes value;
      encode_record(row, value);
      edit_.batch.put(Family::kLive, key, value);
    }
    return {};
  }

  Edit& edit_;
  const schema::Table& table_;
  Seconds now_;
  Seconds purge_before_;
  Forecast& deaths_;
  std::size_t removed_ = 0;
  storage::Cursor& cursor_;
  Bytes prefix_;
  std::optional<DeadPartition> dead_;
};

}  // namespace

Result<std::size_t> bury_dead(Edit& edit, const schema::Table& table, KeyRange& range, Horizons past,
                              Forecast& deaths, std::size_t budget) {
  const auto cursor = edit.view(Family::kLive).cursor(Family::kLive, storage::Reach::kBulk);
  Burial burial(edit, table, past, deaths, *cursor);
  std::size_t keys = 0;
  for (cursor->seek(range.lower, range.upper); cursor->valid() && keys < budget;)
    keys += TRY(burial.visit_row());
  TRY(cursor->status());
  burial.leave_partition();
  range.lower = cursor->valid() ? cursor->key() : range.upper;
  return keys - burial.removed();
}

}  // namespace sibila::replica
