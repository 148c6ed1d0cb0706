#pragma once

#include "model/row_view.h"

/// A view's cells are stamped with the version of their refresh, and expire no later than their row.
/// WRITETIME and TTL show those of the cells that they were copied from, so a view's row keeps these in a
/// hidden column:
///
///     usual write time   (column  element  write time  expiry)...
///
/// Only the cells that have another write time, or whose expiry was cut, are listed.
namespace sibila::query {

class SourceTimesWriter {
 public:
  /// `cell` has its column in the view, and its source's times. It is stored to expire at `expires_at`.
  void add(const model::CellView& cell, Seconds expires_at);
  /// Empty if there was no cell.
  Bytes finish() && { return std::move(bytes_); }

 private:
  Bytes bytes_;
};

/// A cell of a view's row, with the times of its source.
model::CellView with_source_times(model::CellView cell, const schema::Table& view, const model::RowView& row);

}  // namespace sibila::query
