#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/row_batch.h"
#include "query/expression/expression.h"

namespace sibila::query {

/// A SELECT's aggregates, at work on one group of rows at a time.
class Aggregation {
 public:
  /// `aggregates` must outlive it.
  explicit Aggregation(std::span<const Expression> aggregates);

  void start_group();
  /// Takes the row of `scope`. A scan calls this for each of its rows, so an argument that is a plain column
  /// goes to its accumulator as it lies in the row, with no copy and no allocation.
  Result<> add_row(const Scope& scope);
  /// Whether every argument is a column as it is.
  bool takes_batches() const;
  /// As add_row() for each of its rows. Requires takes_batches().
  Result<> add_batch(const model::RowBatch& batch);
  /// By the aggregates' numbers.
  Result<std::vector<Value>> results();

 private:
  struct Running {
    const functions::Function* function = nullptr;
    const Expression* argument = nullptr;  ///< Null for count(*).
    std::unique_ptr<functions::Accumulator> accumulator;
  };

  std::vector<Running> running_;
  Bytes collection_buffer_;
};

}  // namespace sibila::query
