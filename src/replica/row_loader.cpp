#include "replica/row_loader.h"

#include <algorithm>

#include "replica/counter.h"
#include "replica/keys.h"
#include "replica/record_bytes.h"
#include "types/key_codec.h"

namespace sibila::replica {

Bytes& RowLoader::scratch() {
  if (scratch_used_ == scratch_.size()) scratch_.push_back(std::make_unique<Bytes>());
  return *scratch_[scratch_used_++];
}

Result<BytesView> RowLoader::begin(BytesView suffix, const DeletionList& unswept) {
  ByteReader reader(suffix);
  const std::span columns =
      table_.clustering().first(reader.take_byte() == kRowTag ? table_.clustering_size : 0);
  decoded_clustering_.resize(columns.size());
  clustering_.resize(columns.size());
  for (const schema::Column& column : columns) {
    Bytes& decoded = decoded_clustering_[column.position];
    types::take_key(reader, *column.type, column.descending, decoded);
    clustering_[column.position] = decoded;
  }
  if (!reader.ok()) return damaged("clustering key");
  overwrite(place_, suffix.substr(0, suffix.size() - reader.rest().size()));
  deleted_at_ = unswept.empty() ? kNoTimestamp : unswept.deleted_at(place_);
  cells_.clear();
  elements_.clear();
  cleared_.clear();
  is_marked_ = false;
  scratch_used_ = 0;
  dead_records_ = 0;
  has_row_record_ = false;
  return place_;
}

Result<> RowLoader::add(BytesView suffix, BytesView value, bool copy) {
  if (copy) value = scratch().assign(value);
  if (suffix.size() > place_.size()) return add_element(suffix.substr(place_.size()), value);
  has_row_record_ = true;
  RecordReader record(value);
  const model::Stamp* marker = record.marker();
  is_marked_ = marker != nullptr && now_ < marker->expires_at && marker->timestamp > deleted_at_;
  ByteReader originals(record.originals());
  for (std::size_t i = 0; i < clustering_.size() && !originals.at_end(); ++i)
    clustering_[i] = originals.take_sized();
  cells_.reserve(table_.columns.size());
  while (!record.at_end()) {
    const Cell cell = record.take_cell();
    if (!cell.is_live(now_) || cell.stamp.timestamp <= deleted_at_) {
      if (table_.has_multi_cell_columns) cleared_.emplace_back(cell.column, cell.stamp.timestamp);
    } else if (table_.dropped_columns.empty() || table_.shows(cell.column, cell.stamp.timestamp)) {
      cells_.emplace_back(cell.column, BytesView(),
                          cell.kind == Cell::Kind::kCounter ? total_of(cell.value) : cell.value,
                          cell.stamp.timestamp, cell.stamp.expires_at);
    }
  }
  if (!record.ok()) return damaged("row");
  return {};
}

BytesView RowLoader::total_of(BytesView shards) {
  return scratch() = big_endian(counter_total(shards));
}

Result<> RowLoader::add_element(BytesView key, BytesView value) {
  ByteReader reader(key);
  const schema::Column* column = table_.find_column(reader.take_big_endian<schema::ColumnId>());
  TRY(decode_record(value, element_));
  if (element_.cells.size() != 1) return damaged("collection");
  const Cell& cell = element_.cells.front();
  if (column == nullptr || !cell.is_live(now_) || cell.stamp.timestamp <= deleted_at_ ||
      table_.has_dropped(column->id, cell.stamp.timestamp)) {
    ++dead_records_;
    return {};
  }
  BytesView element = element_.originals;
  if (element.empty()) {
    Bytes& decoded = scratch();
    types::take_key(reader, *model::element_type(*column->type), false, decoded);
    element = decoded;
  }
  if (!reader.ok()) return damaged("collection");
  elements_.emplace_back(cell.column, element, cell.value, cell.stamp.timestamp, cell.stamp.expires_at);
  return {};
}

void RowLoader::merge_elements(bool backwards) {
  if (backwards) std::ranges::reverse(elements_);
  dead_records_ += std::erase_if(elements_, [&](const model::CellView& element) {
    const auto found = std::ranges::lower_bound(cleared_, element.column, {}, &Clearing::column);
    return found != cleared_.end() && found->column == element.column &&
           element.timestamp <= found->timestamp;
  });
  const auto simple = static_cast<std::ptrdiff_t>(cells_.size());
  cells_.insert(cells_.end(), elements_.begin(), elements_.end());
  std::ranges::inplace_merge(cells_, cells_.begin() + simple, {}, &model::CellView::column);
}

bool RowLoader::finish(bool backwards) {
  if (!elements_.empty()) merge_elements(backwards);
  const bool is_live = is_marked_ || !cells_.empty();
  if (!is_live && has_row_record_) ++dead_records_;
  return is_live;
}

}  // namespace sibila::replica
