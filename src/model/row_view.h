#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "model/mutation.h"
#include "ring/token.h"
#include "schema/table.h"

namespace sibila::model {

/// See Read::shows_markers.
inline constexpr schema::ColumnId kMarkerColumn = std::numeric_limits<schema::ColumnId>::max();

/// A live cell. A counter's value is its total, as a bigint.
struct CellView {
  schema::ColumnId column = 0;
  BytesView element;  ///< In a multi-cell column, a value of element_type().
  BytesView value;
  Timestamp timestamp = 0;
  Seconds expires_at = kNeverExpires;
};

/// A live row, in its reader's memory.
struct RowView {
  ring::Token token = 0;
  BytesView partition_key;
  BytesView clustering_key;
  /// The values of the partition key columns, then of the clustering columns unless `static_only`.
  std::span<const BytesView> key_values;
  /// Stands for a partition that has static cells and no row.
  bool static_only = false;
  /// Both are sorted by column id, then by element. They may have cells of dropped columns.
  std::span<const CellView> statics;
  std::span<const CellView> cells;

  /// Requires a column that is not part of the key. Empty where the column is null.
  std::span<const CellView> cells_of(const schema::Column& column) const {
    const auto all = column.kind == schema::ColumnKind::kStatic ? statics : cells;
    const auto found = std::ranges::equal_range(all, column.id, {}, &CellView::column);
    return {found.begin(), found.end()};
  }
};

/// A row that owns its bytes. Moving it keeps its view valid.
class RowCopy {
 public:
  explicit RowCopy(const RowView& row);
  RowCopy(RowCopy&&) = default;
  RowCopy& operator=(RowCopy&&) = default;

  const RowView& view() const { return view_; }

 private:
  std::vector<char> bytes_;
  std::vector<BytesView> key_values_;
  std::vector<CellView> cells_;
  RowView view_;
};

std::optional<BytesView> multi_cell_value(const schema::Column& column, const RowView& row, Bytes& buffer);

/// Of a column of one cell. Null if it is absent.
inline const BytesView* find_value(std::span<const CellView> cells, schema::ColumnId column) {
  const auto cell = std::ranges::lower_bound(cells, column, {}, &CellView::column);
  return cell != cells.end() && cell->column == column ? &cell->value : nullptr;
}

/// A column's value in a row; nothing for null. A multi-cell one is put together in `buffer`.
inline std::optional<BytesView> value_of(const schema::Table& table, const schema::Column& column,
                                         const RowView& row, Bytes& buffer) {
  if (column.kind == schema::ColumnKind::kPartitionKey) return row.key_values[column.position];
  if (column.kind == schema::ColumnKind::kClustering) {
    if (row.static_only) return std::nullopt;
    return row.key_values[table.partition_key_size + column.position];
  }
  if (table.has_multi_cell_columns && column.type->is_multi_cell())
    return multi_cell_value(column, row, buffer);
  const BytesView* value =
      find_value(column.kind == schema::ColumnKind::kStatic ? row.statics : row.cells, column.id);
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

}  // namespace sibila::model
