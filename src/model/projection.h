#pragma once

#include <algorithm>
#include <vector>

#include "model/clustering.h"
#include "schema/table.h"

namespace sibila::model {

/// The cells that a reader will look at. It saves work, and never changes an answer:
///
/// - A backend may leave out of a RowView any cell or element outside the projection.
/// - It may give more than was asked.
/// - Which rows are live never depends on it.
struct Projection {
  struct Column {
    schema::ColumnId id;
    /// Matters only for a multi-cell column. Ascending, disjoint slices over the keys that
    /// `types::append_key(element_type, element, false)` makes. Empty means every element.
    std::vector<Slice> elements;
  };

  std::vector<Column> columns;  ///< Regular and static ones, ascending by id.
  /// If false, a row's clustering key and values may be empty, or another row's.
  bool needs_clustering = true;

  /// Null if the column is not wanted.
  const Column* find(schema::ColumnId id) const {
    const auto found = std::ranges::lower_bound(columns, id, {}, &Column::id);
    return found != columns.end() && found->id == id ? &*found : nullptr;
  }
};

}  // namespace sibila::model
