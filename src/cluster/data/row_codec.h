#pragma once

#include <boost/container/small_vector.hpp>

#include "base/result.h"
#include "model/row_view.h"

namespace sibila::cluster {

/// Rows with equal cells and write times give equal bytes. They may be joined end to end.
void append_row(Bytes& out, const model::RowView& row);

/// Its views point into it, and into the bytes that it was given.
class DecodedRows {
 public:
  struct Row {
    model::RowView view;
    BytesView encoded;
  };

  DecodedRows() = default;
  DecodedRows(const DecodedRows&) = delete;
  DecodedRows& operator=(const DecodedRows&) = delete;

  /// Call it once. Rows from another node must also pass check().
  Result<> decode(BytesView encoded, const schema::Table& table);
  Result<> check(const schema::Table& table) const;

  std::span<const Row> rows() const { return {rows_.data(), rows_.size()}; }

 private:
  // One usual row fits in place.
  boost::container::small_vector<Row, 1> rows_;
  boost::container::small_vector<BytesView, 4> key_values_;
  boost::container::small_vector<model::CellView, 8> cells_;
};

}  // namespace sibila::cluster
