#include "replica/row_loader.h"

#include <algorithm>

#include "replica/keys.h"
#include "store/counter.h"
#include "types/key_codec.h"

namespace sibila::replica {

Bytes& RowLoader::scratch() {
  if (scratch_used_ == scratch_.size()) scratch_.push_back(std::make_unique<Bytes>());
  return *scratch_[scratch_used_++];
}

Result<> RowLoader::begin(BytesView suffix, bool copies) {
  begin_at(TRY(place_in(table_, suffix)), copies);
  return {};
}

void RowLoader::begin_at(BytesView place, bool copies) {
  overwrite(place_, place);
  copies_ = copies;
  originals_ = {};
  cells_.clear();
  elements_.clear();
  clears_.clear();
  is_marked_ = false;
  scratch_used_ = 0;
}

Result<bool> RowLoader::add(BytesView suffix, const store::Record& record) {
  if (suffix.size() > place_.size()) return add_element(suffix.substr(place_.size()), record);
  is_marked_ = record.marker && now_ < record.marker->expires_at;
  originals_ = keep(record.originals);
  bool may_be_seen = is_marked_;
  cells_.reserve(record.cells.size());
  for (const store::Cell& cell : record.cells) {
    if (!cell.is_live(now_)) {
      if (table_.has_multi_cell_columns) clears_.push_back({cell.column, cell.stamp.timestamp});
      continue;
    }
    // A dropped column may be added again, with its later cells.
    may_be_seen = true;
    if (!table_.dropped_columns.empty() && !table_.shows(cell.column, cell.stamp.timestamp)) continue;
    const bool is_counter = cell.kind == store::Cell::Kind::kCounter;
    const BytesView value =
        is_counter ? scratch() = big_endian(store::counter_total(cell.value)) : keep(cell.value);
    cells_.emplace_back(cell.column, BytesView(), value, cell.stamp.timestamp, cell.stamp.expires_at);
  }
  if (shows_marker_ && is_marked_)
    cells_.push_back({model::kMarkerColumn, {}, {}, record.marker->timestamp, record.marker->expires_at});
  return may_be_seen;
}

Result<bool> RowLoader::add_element(BytesView key, const store::Record& record) {
  if (record.cells.size() > 1) return damaged("collection");
  if (record.cells.empty() || !record.cells.front().is_live(now_)) return false;
  const store::Cell& cell = record.cells.front();
  const auto clear = std::ranges::lower_bound(clears_, cell.column, {}, &Clear::column);
  if (clear != clears_.end() && clear->column == cell.column && cell.stamp.timestamp <= clear->timestamp)
    return false;
  ByteReader reader(key);
  const schema::Column* column = table_.find_column(reader.take_big_endian<schema::ColumnId>());
  if (column == nullptr || table_.has_dropped(column->id, cell.stamp.timestamp)) return true;
  BytesView element = keep(record.originals);
  if (element.empty()) {
    Bytes& decoded = scratch();
    types::take_key(reader, *model::element_type(*column->type), false, decoded);
    element = decoded;
  }
  if (!reader.ok()) return damaged("collection");
  elements_.emplace_back(cell.column, element, keep(cell.value), cell.stamp.timestamp, cell.stamp.expires_at);
  return true;
}

void RowLoader::merge_elements() {
  const auto simple = static_cast<std::ptrdiff_t>(cells_.size());
  cells_.insert(cells_.end(), elements_.begin(), elements_.end());
  elements_.clear();
  const std::span all(cells_.data(), cells_.size());
  std::ranges::inplace_merge(all, all.begin() + simple, {}, &model::CellView::column);
}

}  // namespace sibila::replica
