#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/mutation.h"
#include "model/read.h"

namespace sibila::node {

/// Values by column name. A column that is absent is null.
using ComputedRow = std::map<std::string_view, Bytes>;
using ComputedRows = std::vector<ComputedRow>;

/// A mutation of one row, by its columns' names.
class InsertedRow {
 public:
  explicit InsertedRow(const model::Mutation& mutation) : mutation_(mutation) {}

  BytesView partition_key() const { return mutation_.partition_key; }
  /// Of a regular column. Empty if it is null.
  BytesView value(std::string_view column) const;
  bool is_true(std::string_view column) const { return value(column) == "\1"; }

 private:
  const model::Mutation& mutation_;
};

/// Answers a read from rows that were made for it, in any order, as storage would answer.
void serve_rows(const model::Read& read, const ComputedRows& rows, model::RowSink& sink);

Bytes text_map(const std::map<std::string, std::string>& entries);

}  // namespace sibila::node
