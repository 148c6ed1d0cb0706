#pragma once

#include "base/result.h"
#include "model/row_view.h"

namespace sibila::cluster {

/// Rows with equal cells and write times give equal bytes.
Bytes encode_row(const model::RowView& row);

/// Its view points into the bytes that it was made from. Moving it keeps that valid.
class DecodedRow {
 public:
  static Result<DecodedRow> from(BytesView encoded, const schema::Table& table);
  DecodedRow(DecodedRow&&) = default;
  DecodedRow& operator=(DecodedRow&&) = default;

  model::RowView view;
  BytesView encoded;

 private:
  DecodedRow() = default;

  std::vector<BytesView> key_values_;
  std::vector<model::CellView> statics_;
  std::vector<model::CellView> cells_;
};

}  // namespace sibila::cluster
