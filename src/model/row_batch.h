#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/filter.h"
#include "model/row_view.h"

namespace sibila::model {

/// Live rows of one partition, column by column, in their reader's memory. Their table has no multi-cell
/// column.
///
///     index            0     1     2     3
///     clustering      10:00 10:05 10:10 10:15
///     column 7        21.5  null  21.7  22.0
///     rows            0           2     3        a filter has left one out
struct RowBatch {
  /// Nothing is null.
  using Value = std::optional<BytesView>;
  using Index = std::uint16_t;

  struct Times {
    Timestamp timestamp = 0;
    Seconds expires_at = kNeverExpires;
  };

  struct Column {
    schema::ColumnId id = 0;
    Value* values = nullptr;
    Times* times = nullptr;
  };

  /// One column's value at each index.
  struct Values {
    const Value& operator[](std::size_t index) const { return each != nullptr ? each[index] : shared; }

    const Value* each = nullptr;
    Value shared;
  };

  Values values_of(const schema::Column& column) const;

  /// All that the rows share: the token, the partition's key and its values, and the statics. It has room for
  /// the clustering values too.
  RowView partition;
  /// The indexes of the rows that count, ascending.
  std::span<const Index> rows;
  /// These two are empty if the read's projection needs no clustering. The values are column after column.
  std::span<const BytesView> clustering_keys;
  std::span<const Value> clustering_values;
  /// Regular ones, by id. One that is absent is null throughout.
  std::span<const Column> columns;
};

/// Of the batch's rows at `indexes`, moves those that pass the predicate to the front, and gives them.
std::span<RowBatch::Index> keep_matching(const RowBatch& batch, const Predicate& predicate,
                                         std::span<RowBatch::Index> indexes);

}  // namespace sibila::model
