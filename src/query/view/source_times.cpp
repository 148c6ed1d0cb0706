#include "query/view/source_times.h"

namespace sibila::query {

void SourceTimesWriter::add(const model::CellView& cell, Seconds expires_at) {
  if (bytes_.empty()) append_big_endian(bytes_, cell.timestamp);
  if (cell.timestamp == load_big_endian<Timestamp>(bytes_.data()) && cell.expires_at == expires_at) return;
  append_varint(bytes_, cell.column);
  append_sized(bytes_, cell.element);
  append_big_endian(bytes_, cell.timestamp);
  append_big_endian(bytes_, cell.expires_at);
}

model::CellView with_source_times(model::CellView cell, const schema::Table& view,
                                  const model::RowView& row) {
  const BytesView* stored = model::find_value(row.cells, view.view.value().source_times);
  if (stored == nullptr) return cell;
  ByteReader in(*stored);
  cell.timestamp = in.take_big_endian<Timestamp>();
  while (in.ok() && !in.at_end()) {
    const model::CellView listed{.column = static_cast<schema::ColumnId>(in.take_varint()),
                                 .element = in.take_sized(),
                                 .value = cell.value,
                                 .timestamp = in.take_big_endian<Timestamp>(),
                                 .expires_at = in.take_big_endian<Seconds>()};
    if (listed.column == cell.column && listed.element == cell.element) return listed;
  }
  return cell;
}

}  // namespace sibila::query
