#pragma once

#include <mutex>
#include <optional>

#include "base/per_thread.h"
#include "query/plan.h"
#include "query/select/nearest_order.h"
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

/// How the rows that are read become the result. It is the part of a plan that a read under way needs.
struct ResultPlan {
  schema::TablePtr table;
  Selection selection;
  NeededCells needed_cells;
  Grouping grouping;
  bool distinct = false;
  bool reversed = false;
  /// With IN on the partition key, ORDER BY sorts the whole result by these.
  std::vector<const schema::Column*> sort_columns;
  /// Whether making a row of the result needs the request's values.
  bool rows_need_values = false;
};

class SelectPlan final : public Plan {
 public:
  /// What each read keeps alive. A thread has counts of references of its own, so that threads which run one
  /// plan write to no cache line in common.
  struct References {
    std::shared_ptr<const ResultPlan> result;
    schema::TablePtr table;
    protocol::ColumnsPtr columns;
  };

  static Result<PlanPtr> make(const cql::Select& statement, const Planning& planning);

  void run(const Request& request, Completion<protocol::Reply> done) const override;

  const ResultPlan& result() const { return *result_; }
  const References& references_of_this_thread() const;

  Where where;
  std::optional<NearestOrder> nearest;
  std::optional<Expression> limit;
  std::optional<Expression> per_partition_limit;

 private:
  struct LazyReferences {
    std::once_flag once;
    References references;
  };

  Result<> check_distinct(const cql::Select& statement) const;
  Result<> plan_grouping(const cql::Select& statement, Binder& binder);
  Result<> plan_order(const cql::Select& statement);

  std::shared_ptr<ResultPlan> result_ = std::make_shared<ResultPlan>();
  mutable PerThread<LazyReferences> references_;
};

}  // namespace sibila::query
