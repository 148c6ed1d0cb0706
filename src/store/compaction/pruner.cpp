#include "store/compaction/pruner.h"

#include "store/place.h"

namespace sibila::store {

Result<bool> Pruner::apply_clears(const Key& key, Record& record) {
  const Key row = row_.key.key();
  if (row.suffix.empty() || !key.suffix.starts_with(row.suffix) || !same_partition(key, row)) {
    row_.key = key.with(TRY(place_in(*retention_.table, key.suffix)));
    clears_.clear();
    is_row_left_out_ = false;
  }
  if (key.suffix.size() == row_.key.suffix.size()) {
    for (const Cell& cell : record.cells) {
      if (cell.kind == Cell::Kind::kTombstone) clears_.push_back({cell.column, cell.stamp.timestamp});
    }
    return false;
  }
  for (const Clear& clear : clears_) {
    if (record.find(clear.column) != nullptr) record.drop_through(clear.timestamp);
  }
  return true;
}

Result<> Pruner::forget_dead(const Key& key, Record& record) {
  const auto is_past = [&](const model::Stamp& stamp) {
    return stamp.expires_at <= retention_.expired && stamp.death() < retention_.purge_before_at(key.token);
  };
  if (record.marker && is_past(*record.marker) &&
      !TRY(overlap_.may_have_write(key, record.marker->timestamp)))
    record.marker.reset();
  std::size_t kept = 0;
  for (Cell& cell : record.cells) {
    if (!cell.is_live(retention_.expired)) {
      if (is_past(cell.stamp) && !TRY(overlap_.may_have_write(key, cell.stamp.timestamp))) continue;
      cell.drop_value();
    }
    record.cells[kept++] = cell;
  }
  record.cells.resize(kept);
  return {};
}

Result<> Pruner::prune(const Key& key, Record& record) {
  if (!needs_places()) return forget_dead(key, record);

  const schema::Table* table = retention_.table.get();
  const bool is_element = TRY(apply_clears(key, record));
  std::erase_if(record.cells,
                [&](const Cell& cell) { return table->has_dropped(cell.column, cell.stamp.timestamp); });
  TRY(forget_dead(key, record));
  if (!is_element && record.empty() && !record.originals.empty()) {
    row_.originals = record.originals;
    is_row_left_out_ = true;
  } else if (is_element && !record.empty()) {
    is_row_owed_ = std::exchange(is_row_left_out_, false);
  }
  return {};
}

Result<bool> Pruner::can_purge(const Fragment& fragment) {
  return fragment.deletion.made_at < retention_.purge_before_at(fragment.start.token) &&
         !TRY(overlap_.may_have_write(fragment.start.key(), fragment.deletion.timestamp));
}

}  // namespace sibila::store
