#include "cluster/data/row_codec.h"

#include "cluster/messenger.h"
#include "model/soundness.h"

namespace sibila::cluster {

Bytes encode_row(const model::RowView& row) {
  constexpr std::size_t kUsualSize = 191;
  Bytes out;
  out.reserve(kUsualSize);
  append_big_endian(out, row.token);
  out.push_back(static_cast<char>(row.static_only));
  append_sized(out, row.partition_key);
  append_sized(out, row.clustering_key);
  for (const BytesView value : row.key_values) append_sized(out, value);
  for (const auto cells : {row.statics, row.cells}) {
    append_varint(out, cells.size());
    for (const model::CellView& cell : cells) {
      append_varint(out, cell.column);
      append_sized(out, cell.element);
      append_sized(out, cell.value);
      append_big_endian(out, cell.timestamp);
      append_varint(
          out, cell.expires_at == model::kNeverExpires ? 0 : static_cast<std::uint64_t>(cell.expires_at));
    }
  }
  return out;
}

Result<DecodedRow> DecodedRow::from(BytesView encoded, const schema::Table& table) {
  DecodedRow row;
  row.encoded = encoded;
  ByteReader in(encoded);
  row.view.token = in.take_big_endian<ring::Token>();
  row.view.static_only = in.take_byte() != 0;
  row.view.partition_key = in.take_sized();
  row.view.clustering_key = in.take_sized();
  row.key_values_.resize(table.partition_key_size + (row.view.static_only ? 0 : table.clustering_size));
  for (BytesView& value : row.key_values_) value = in.take_sized();
  for (std::vector<model::CellView>* cells : {&row.statics_, &row.cells_}) {
    std::uint64_t left = in.take_varint();
    cells->reserve(std::min<std::uint64_t>(left, table.columns.size()));
    for (; left > 0 && in.ok(); --left) {
      cells->push_back({static_cast<schema::ColumnId>(in.take_varint()), in.take_sized(), in.take_sized(),
                        in.take_big_endian<Timestamp>(), static_cast<Seconds>(in.take_varint())});
      if (cells->back().expires_at == 0) cells->back().expires_at = model::kNeverExpires;
    }
  }
  if (!in.ok()) return fail(ErrorCode::kServer, "A row from another node is malformed");
  row.view.key_values = row.key_values_;
  row.view.statics = row.statics_;
  row.view.cells = row.cells_;
  // Its sender may know of a new field before this node does.
  if (!model::is_sound(table, row.view))
    return fail(kStale, "A row from another node does not fit its table");
  return row;
}

}  // namespace sibila::cluster
