#include "model/row_batch.h"

#include <boost/container/small_vector.hpp>

#include "base/result.h"
#include "model/read.h"

namespace sibila::model {

RowBatch::Values RowBatch::values_of(const schema::Column& column) const {
  switch (column.kind) {
    case schema::ColumnKind::kPartitionKey: return {.shared = partition.key_values[column.position]};
    case schema::ColumnKind::kClustering:
      SIBILA_CHECK(!clustering_keys.empty());
      return {.each = &clustering_values[column.position * clustering_keys.size()]};
    case schema::ColumnKind::kStatic: {
      const BytesView* value = find_value(partition.statics, column.id);
      return {.shared = value != nullptr ? Value(*value) : std::nullopt};
    }
    case schema::ColumnKind::kRegular: break;
  }
  const auto found = std::ranges::lower_bound(columns, column.id, {}, &Column::id);
  return {.each = found != columns.end() && found->id == column.id ? found->values : nullptr};
}

std::span<RowBatch::Index> keep_matching(const RowBatch& batch, const Predicate& predicate,
                                         std::span<RowBatch::Index> indexes) {
  const RowBatch::Values values = batch.values_of(*predicate.column);
  if (values.each == nullptr)
    return indexes.first(values.shared && holds(predicate, *values.shared) ? indexes.size() : 0);
  std::size_t kept = 0;
  for (const RowBatch::Index index : indexes) {
    indexes[kept] = index;
    kept += values[index] && holds(predicate, *values[index]) ? 1 : 0;
  }
  return indexes.first(kept);
}

RowSink::Taken RowSink::accept_batch(const RowBatch& batch) {
  constexpr std::size_t kUsualColumns = 16;
  RowView row = batch.partition;
  boost::container::small_vector<BytesView, kUsualColumns> key_values(row.key_values.begin(),
                                                                      row.key_values.end());
  boost::container::small_vector<CellView, kUsualColumns> cells(batch.columns.size());
  row.key_values = {key_values.data(), key_values.size()};
  const std::size_t size = batch.clustering_keys.size();
  const std::span clustering = std::span(key_values.data(), key_values.size())
                                   .last(size != 0 ? batch.clustering_values.size() / size : 0);

  Taken taken;
  while (taken.rows < batch.rows.size() && taken.next == Next::kRow) {
    const std::size_t index = batch.rows[taken.rows++];
    if (size != 0) row.clustering_key = batch.clustering_keys[index];
    for (std::size_t i = 0; i < clustering.size(); ++i)
      clustering[i] = *batch.clustering_values[i * size + index];
    CellView* end = cells.data();
    for (const RowBatch::Column& column : batch.columns) {
      const RowBatch::Times& times = column.times[index];
      if (const RowBatch::Value& value = column.values[index])
        *end++ = {column.id, {}, *value, times.timestamp, times.expires_at};
    }
    row.cells = {cells.data(), end};
    taken.next = accept(row);
  }
  return taken;
}

}  // namespace sibila::model
