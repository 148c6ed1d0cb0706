#include "cluster/data/row_codec.h"

#include "cluster/messenger.h"
#include "model/soundness.h"

namespace sibila::cluster {

namespace {

std::size_t most_bytes_of(const model::RowView& row) {
  std::size_t most =
      sizeof row.token + 1 + 4 * kLongestVarint + row.partition_key.size() + row.clustering_key.size();
  for (const BytesView value : row.key_values) most += kLongestVarint + value.size();
  for (const auto cells : {row.statics, row.cells}) {
    for (const model::CellView& cell : cells)
      most += 4 * kLongestVarint + sizeof cell.timestamp + cell.element.size() + cell.value.size();
  }
  return most;
}

char* store_cells(char* to, std::span<const model::CellView> cells) {
  to = store_varint(to, cells.size());
  for (const model::CellView& cell : cells) {
    to = store_varint(to, cell.column);
    to = store_sized(to, cell.element);
    to = store_sized(to, cell.value);
    store_big_endian(to, cell.timestamp);
    to += sizeof cell.timestamp;
    to = store_varint(
        to, cell.expires_at == model::kNeverExpires ? 0 : static_cast<std::uint64_t>(cell.expires_at));
  }
  return to;
}

}  // namespace

void append_row(Bytes& out, const model::RowView& row) {
  append_up_to(out, most_bytes_of(row), [&](char* to) {
    store_big_endian(to, row.token);
    to += sizeof row.token;
    *to++ = static_cast<char>(row.static_only);
    to = store_sized(to, row.partition_key);
    to = store_sized(to, row.clustering_key);
    for (const BytesView value : row.key_values) to = store_sized(to, value);
    return store_cells(store_cells(to, row.statics), row.cells);
  });
}

Result<> DecodedRows::decode(BytesView encoded, const schema::Table& table) {
  // The vectors move as they grow, so until the end each span has only its size.
  const auto take_cells = [this](ByteReader& in) {
    const std::size_t before = cells_.size();
    for (std::uint64_t left = in.take_varint(); left > 0 && in.ok(); --left) {
      cells_.push_back({static_cast<schema::ColumnId>(in.take_varint()), in.take_sized(), in.take_sized(),
                        in.take_big_endian<Timestamp>(), static_cast<Seconds>(in.take_varint())});
      if (cells_.back().expires_at == 0) cells_.back().expires_at = model::kNeverExpires;
    }
    return std::span<const model::CellView>(cells_.data() + before, cells_.size() - before);
  };
  for (ByteReader in(encoded); !in.at_end();) {
    Row& row = rows_.emplace_back();
    row.encoded = in.rest();
    row.view.token = in.take_big_endian<ring::Token>();
    row.view.static_only = in.take_byte() != 0;
    row.view.partition_key = in.take_sized();
    row.view.clustering_key = in.take_sized();
    const std::size_t keys = table.partition_key_size + (row.view.static_only ? 0 : table.clustering_size);
    for (std::size_t i = 0; i < keys; ++i) key_values_.push_back(in.take_sized());
    row.view.key_values = {key_values_.data(), keys};
    row.view.statics = take_cells(in);
    row.view.cells = take_cells(in);
    if (!in.ok()) return fail(ErrorCode::kServer, "A row from another node is malformed");
    row.encoded.remove_suffix(in.rest().size());
  }

  const BytesView* next_value = key_values_.data();
  const model::CellView* next_cell = cells_.data();
  const auto point = [](auto& span, auto*& next) {
    span = {next, span.size()};
    next += span.size();
  };
  for (Row& row : rows_) {
    point(row.view.key_values, next_value);
    point(row.view.statics, next_cell);
    point(row.view.cells, next_cell);
  }
  return {};
}

Result<> DecodedRows::check(const schema::Table& table) const {
  if (std::ranges::all_of(rows_, [&](const Row& row) { return model::is_sound(table, row.view); })) return {};
  // Its sender may know of a new field before this node does.
  return fail(kStale, "A row from another node does not fit its table");
}

}  // namespace sibila::cluster
