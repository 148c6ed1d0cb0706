#include "replica/row_loader.h"

#include <algorithm>

#include "replica/counter.h"
#include "replica/keys.h"
#include "types/key_codec.h"

namespace sibila::replica {

Bytes& RowLoader::scratch() {
  if (scratch_used_ == scratch_.size()) scratch_.push_back(std::make_unique<Bytes>());
  return *scratch_[scratch_used_++];
}

Result<BytesView> RowLoader::begin(BytesView suffix, const DeletionList& unswept) {
  ByteReader reader(suffix);
  clustering_.clear();
  if (reader.take_byte() == kRowTag) {
    decoded_clustering_.resize(table_.clustering_size);
    for (const schema::Column& column : table_.clustering()) {
      types::take_key(reader, *column.type, column.descending, decoded_clustering_[column.position]);
      clustering_.emplace_back(decoded_clustering_[column.position]);
    }
  }
  if (!reader.ok()) return damaged("clustering key");
  place_.assign(suffix, 0, suffix.size() - reader.rest().size());
  deleted_at_ = unswept.deleted_at(place_);
  cells_.clear();
  scratch_used_ = 0;
  dead_records_ = 0;
  has_row_record_ = false;
  return place_;
}

Result<> RowLoader::add(BytesView suffix, BytesView value, bool copy) {
  if (copy) value = scratch().assign(value);
  if (suffix.size() > place_.size()) return add_element(suffix.substr(place_.size()), value);
  has_row_record_ = true;
  TRY(decode_record(value, row_));
  ByteReader originals(row_.originals);
  for (BytesView& original : clustering_) {
    if (!originals.at_end()) original = originals.take_sized();
  }
  return {};
}

Result<> RowLoader::add_element(BytesView key, BytesView value) {
  ByteReader reader(key);
  const schema::Column* column = table_.find_column(reader.take_big_endian<schema::ColumnId>());
  TRY(decode_record(value, element_));
  if (element_.cells.size() != 1) return damaged("collection");
  const Cell& cell = element_.cells.front();
  if (column == nullptr || !cell.is_live(now_) || cell.stamp.timestamp <= deleted_at_) {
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
  add_cell(cell, element);
  return {};
}

void RowLoader::add_cell(const Cell& cell, BytesView element) {
  BytesView value = cell.value;
  if (cell.kind == Cell::Kind::kCounter) value = scratch() = big_endian(counter_total(value));
  cells_.push_back({cell.column, element, value, cell.stamp.timestamp, cell.stamp.expires_at});
}

bool RowLoader::finish(bool backwards) {
  if (backwards) std::ranges::reverse(cells_);
  if (!has_row_record_) return !cells_.empty();
  dead_records_ += std::erase_if(cells_, [&](const model::CellView& element) {
    const Cell* cleared = row_.find(element.column);
    return cleared != nullptr && element.timestamp <= cleared->stamp.timestamp;
  });
  const auto elements = static_cast<std::ptrdiff_t>(cells_.size());
  cells_.reserve(cells_.size() + row_.cells.size());
  for (const Cell& cell : row_.cells) {
    if (!cell.is_live(now_) || cell.stamp.timestamp <= deleted_at_) continue;
    if (table_.dropped_columns.empty() || table_.find_column(cell.column) != nullptr) add_cell(cell, {});
  }
  if (elements > 0) {
    std::ranges::inplace_merge(cells_, cells_.begin() + elements, {}, &model::CellView::column);
  }
  const bool marked = row_.marker && now_ < row_.marker->expires_at && row_.marker->timestamp > deleted_at_;
  if (!marked && cells_.empty()) ++dead_records_;
  return marked || !cells_.empty();
}

}  // namespace sibila::replica
