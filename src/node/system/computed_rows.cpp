#include "node/system/computed_rows.h"

#include <algorithm>
#include <utility>

#include "types/composite.h"

namespace sibila::node {
namespace {

struct PlacedRow {
  /// The token, or the place among the keys that were asked for.
  std::int64_t rank = 0;
  Bytes partition_key;
  Bytes clustering_key;
  std::vector<BytesView> key_values;
  const ComputedRow* values = nullptr;
};

std::optional<PlacedRow> place_row(const model::Read& read, const ComputedRow& row) {
  const schema::Table& table = *read.table;
  PlacedRow placed{.values = &row};
  for (const schema::Column& column : table.columns) {
    if (column.is_key()) placed.key_values.emplace_back(row.at(column.name));
  }
  const std::span<const BytesView> key(placed.key_values);
  placed.partition_key = ring::compose_partition_key(key.first(table.partition_key_size));
  placed.clustering_key = model::encode_prefix(table, key.subspan(table.partition_key_size));
  if (std::ranges::none_of(
          read.slices, [&](const model::Slice& slice) { return slice.contains(placed.clustering_key); })) {
    return std::nullopt;
  }
  if (const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions)) {
    placed.rank = std::ranges::find(*keys, placed.partition_key) - keys->begin();
    return std::cmp_less(placed.rank, keys->size()) ? std::optional(std::move(placed)) : std::nullopt;
  }
  const auto& range = std::get<model::TokenRange>(read.partitions);
  placed.rank = ring::token_of(placed.partition_key);
  return range.contains(placed.rank) ? std::optional(std::move(placed)) : std::nullopt;
}

bool was_given_before(const model::Read& read, const PlacedRow& row) {
  if (!read.after) return false;
  const model::Position& after = *read.after;
  if (row.partition_key != after.partition_key) {
    return std::holds_alternative<model::TokenRange>(read.partitions) &&
           std::pair(row.rank, row.partition_key) <
               std::pair(ring::token_of(after.partition_key), after.partition_key);
  }
  if (!after.clustering_key) return true;
  return read.reversed ? row.clustering_key >= *after.clustering_key
                       : row.clustering_key <= *after.clustering_key;
}

std::vector<model::CellView> cells_of(const schema::Table& table, const ComputedRow& row) {
  std::vector<model::CellView> cells;
  for (const schema::Column& column : table.regulars()) {
    const auto found = row.find(column.name);
    if (found == row.end()) continue;
    if (!column.type->is_multi_cell()) {
      cells.push_back({.column = column.id, .value = found->second});
    } else if (column.type->kind == types::TypeKind::kSet) {
      for (const BytesView element : types::split_list(found->second)) cells.push_back({column.id, element});
    } else {
      for (const auto& [key, value] : types::split_map(found->second))
        cells.push_back({column.id, key, value});
    }
  }
  std::ranges::stable_sort(cells, {}, &model::CellView::column);
  return cells;
}

}  // namespace

BytesView InsertedRow::value(std::string_view column) const {
  const std::span<const model::CellWrite> cells = mutation_.rows.front().cells;
  const auto cell =
      std::ranges::find(cells, mutation_.table->find_column(column)->id, &model::CellWrite::column);
  return cell != cells.end() ? cell->value : BytesView();
}

void serve_rows(const model::Read& read, const ComputedRows& rows, model::RowSink& sink) {
  std::vector<PlacedRow> placed;
  for (const ComputedRow& row : rows) {
    std::optional<PlacedRow> one = place_row(read, row);
    if (one && !was_given_before(read, *one)) placed.push_back(*std::move(one));
  }
  std::ranges::sort(placed, [&](const PlacedRow& a, const PlacedRow& b) {
    return std::tie(a.rank, a.partition_key, (read.reversed ? b : a).clustering_key) <
           std::tie(b.rank, b.partition_key, (read.reversed ? a : b).clustering_key);
  });
  const Bytes* finished_partition = nullptr;
  for (const PlacedRow& row : placed) {
    if (finished_partition != nullptr && *finished_partition == row.partition_key) continue;
    const std::vector<model::CellView> cells = cells_of(*read.table, *row.values);
    const model::RowView view{.token = ring::token_of(row.partition_key),
                              .partition_key = row.partition_key,
                              .clustering_key = row.clustering_key,
                              .key_values = row.key_values,
                              .cells = cells};
    if (!model::matches(*read.table, read.filter, view)) continue;
    const model::RowSink::Next next = sink.accept(view);
    if (next == model::RowSink::Next::kStop) return;
    if (next == model::RowSink::Next::kPartition) finished_partition = &row.partition_key;
  }
}

Bytes text_map(const std::map<std::string, std::string>& entries) {
  types::CollectionBuilder map;
  for (const auto& [key, value] : entries) map.add(key, value);
  return std::move(map).finish();
}

}  // namespace sibila::node
