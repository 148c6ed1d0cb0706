#pragma once

#include "design/model/plan.h"
#include "design/model/table.h"

namespace sibila::design {

/// The queries that the write plan asks: a row by its key, and the rows that refer to one. They are given
/// tables as the user's are, and those tables' writes may ask for more, so planning goes round until none
/// does.
class Supports {
 public:
  /// Begins a round, in which `tables` serve the queries so far.
  void start_round(const std::vector<Table>& tables);
  /// Whether this round has asked for a query or a column that its tables lack. Its readings are then void.
  bool has_grown() const { return has_grown_; }
  const std::deque<Query>& queries() const { return queries_; }

  /// Reads `columns` of the rows of `source` that have `values` in the columns `by`.
  Reading reading(const SourceTable& source, const Names& by, const Terms& values, const Names& columns);

 private:
  Query& query_for(const SourceTable& source, const Terms& by);

  std::deque<Query> queries_;
  const std::vector<Table>* tables_ = nullptr;
  bool has_grown_ = false;
};

}  // namespace sibila::design
