#pragma once

#include <optional>

#include "query/plan.h"
#include "query/select/needed_cells.h"
#include "query/select/selection.h"
#include "query/where/where.h"

namespace sibila::query {

/// Which neighbouring rows fold into one row of the result.
struct Grouping {
  enum class Kind { kNone, kAll, kByKey };

  Kind kind = Kind::kNone;
  /// For kByKey: rows of one partition that agree on this many clustering columns...
  std::size_t clustering_columns = 0;
  /// ...and on this function of the next.
  std::optional<Expression> function;
};

class SelectPlan final : public Plan {
 public:
  static Result<PlanPtr> make(const cql::Select& statement, const Planning& planning);

  void run(const Request& request, Completion<protocol::Reply> done) const override;

  Selection selection;
  Where where;
  NeededCells needed_cells;
  Grouping grouping;
  bool distinct = false;
  bool reversed = false;
  /// With IN on the partition key, ORDER BY sorts the whole result by these.
  std::vector<const schema::Column*> sort_columns;
  std::optional<Expression> limit;
  std::optional<Expression> per_partition_limit;
  /// Whether making a row of the result needs the request's values.
  bool rows_need_values = false;

 private:
  Result<> check_distinct(const cql::Select& statement) const;
  Result<> plan_grouping(const cql::Select& statement, Binder& binder);
  Result<> plan_order(const cql::Select& statement);
};

}  // namespace sibila::query
