#pragma once

#include "design/model/lists.h"
#include "design/model/plan.h"
#include "design/model/table.h"

namespace sibila::design {

/// The queries that the write plan asks: a row by its key, and the rows that refer to one. They are given
/// tables as the user's are, and those tables' writes may ask for more, so planning goes round until none
/// does.
class Supports {
 public:
  /// With views, those serve its queries, and no table has claims.
  explicit Supports(bool has_views = false) : has_views_(has_views) {}

  bool has_views() const { return has_views_; }

  /// From now on, the table in which rows of `source` are found by their key takes conditional writes.
  void give_home(const SourceTable& source) { add_once(homed_, &source); }

  /// Begins a round, in which `tables` serve the queries so far.
  void start_round(const std::vector<Table>& tables);
  /// Whether this round has asked for a query or a column that its tables lack. Its readings are then void.
  bool has_grown() const { return has_grown_; }
  const std::deque<Query>& queries() const { return queries_; }

  /// Reads `columns` of the rows of `source` that have `values` in the columns `by`.
  Reading reading(const SourceTable& source, const Names& by, const Terms& values, const Names& columns,
                  const std::optional<Term>& limit = {});
  /// Reads the key of the row that has claimed these values of a unique set; with views, of one that has
  /// them.
  Reading claim_reading(const SourceTable& source, const Names& unique, const Terms& values);

  /// These are null in the round that first asks for them. The home is to store at least `columns`.
  const Table* home(const SourceTable& source, const Names& columns);
  const Table* claims(const SourceTable& source, const Names& unique);

 private:
  Query& query_for(const SourceTable& source, const Names& by, bool is_of_claims);
  void require(Query& query, const Names& columns);
  Reading read(Query& query, const Names& by, const Terms& values, const Names& columns,
               const std::optional<Term>& limit);

  bool has_views_;
  std::vector<const SourceTable*> homed_;
  std::deque<Query> queries_;
  const std::vector<Table>* tables_ = nullptr;
  bool has_grown_ = false;
};

}  // namespace sibila::design
