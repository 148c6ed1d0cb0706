#pragma once

#include <span>
#include <vector>

#include "cql/data_statements.h"
#include "model/projection.h"
#include "model/row_batch.h"
#include "protocol/messages.h"
#include "query/expression/binder.h"

namespace sibila::query {

/// The SELECT clause: what becomes of each row, or group of rows.
class Selection {
 public:
  static Result<Selection> bind(const cql::Select& statement, Binder& binder);

  const protocol::ColumnsPtr& columns() const { return columns_; }
  std::span<const Expression> selectors() const { return selectors_; }
  /// By their numbers.
  std::span<const Expression> aggregates() const { return aggregates_; }
  /// The table's columns that it reads.
  std::vector<const schema::Column*> inputs() const;

  /// Makes append_row() quick for plain columns. `projection` is that of the reads.
  void find_places(const schema::Table& table, const model::Projection* projection);
  /// Appends one row of the result.
  Result<> append_row(Bytes& out, const Scope& scope) const;

  /// Whether every selector is a column as it is.
  bool takes_batches() const { return takes_batches_; }
  /// As append_row() for some of the first of `rows`, and gives how many: as many as easily fit in `room`
  /// bytes, and at least one. Requires takes_batches().
  std::size_t append_rows(Bytes& out, const model::RowBatch& batch,
                          std::span<const model::RowBatch::Index> rows, std::size_t room) const;

 private:
  /// Where a selector's value lies in a row, if it is a key or a regular column of one cell.
  struct Place {
    schema::ColumnId cell = 0;
    bool is_key = false;
    /// Among the key's values; or among the cells, in a row that has just those that were asked for.
    std::uint32_t index = 0;
  };
  static constexpr std::size_t kMostPlaces = 32;

  void append_from_places(Bytes& out, const model::RowView& row) const;
  Result<> append_json_row(Bytes& out, const Scope& scope) const;

  std::vector<Expression> selectors_;
  std::vector<Expression> aggregates_;
  /// Empty unless every selector has one.
  std::vector<Place> places_;
  /// Empty unless the statement asks for JSON.
  std::vector<std::string> json_keys_;
  bool takes_batches_ = false;
  protocol::ColumnsPtr columns_;
};

}  // namespace sibila::query
