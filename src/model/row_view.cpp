#include "model/row_view.h"

namespace sibila::model {
namespace {

std::size_t bytes_in(const RowView& row) {
  std::size_t size = row.partition_key.size() + row.clustering_key.size();
  for (const BytesView value : row.key_values) size += value.size();
  for (const auto cells : {row.statics, row.cells}) {
    for (const CellView& cell : cells) size += cell.element.size() + cell.value.size();
  }
  return size;
}

void assemble_user_value(const types::Type& type, std::span<const CellView> cells, Bytes& out) {
  auto cell = cells.begin();
  for (std::size_t field = 0; field < type.parts.size(); ++field) {
    const bool present = cell != cells.end() && load_big_endian<std::uint16_t>(cell->element.data()) == field;
    append_value(out, present ? std::optional((cell++)->value) : std::nullopt);
  }
}

void assemble_collection(const types::Type& type, std::span<const CellView> cells, Bytes& out) {
  append_big_endian(out, static_cast<std::int32_t>(cells.size()));
  for (const CellView& cell : cells) {
    if (type.kind != types::TypeKind::kList) append_value(out, cell.element);
    if (type.kind != types::TypeKind::kSet) append_value(out, cell.value);
  }
}

}  // namespace

RowCopy::RowCopy(const RowView& row) : view_(row) {
  bytes_.reserve(bytes_in(row));
  const auto keep = [this](BytesView bytes) {
    const char* start = bytes_.data() + bytes_.size();
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return BytesView(start, bytes.size());
  };
  view_.partition_key = keep(row.partition_key);
  view_.clustering_key = keep(row.clustering_key);
  key_values_.reserve(row.key_values.size());
  for (const BytesView value : row.key_values) key_values_.push_back(keep(value));
  for (const auto cells : {row.statics, row.cells}) {
    for (CellView cell : cells) {
      cell.element = keep(cell.element);
      cell.value = keep(cell.value);
      cells_.push_back(cell);
    }
  }
  view_.key_values = key_values_;
  view_.statics = std::span(cells_).first(row.statics.size());
  view_.cells = std::span(cells_).subspan(row.statics.size());
}

std::optional<BytesView> multi_cell_value(const schema::Column& column, const RowView& row, Bytes& buffer) {
  const auto cells = row.cells_of(column);
  if (cells.empty()) return std::nullopt;
  buffer.clear();
  if (column.type->is_collection()) {
    assemble_collection(*column.type, cells, buffer);
  } else {
    assemble_user_value(*column.type, cells, buffer);
  }
  return buffer;
}

}  // namespace sibila::model
