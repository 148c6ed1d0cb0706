#include <algorithm>

#include "query/select/page_builder.h"
#include "ring/consistency.h"
#include "types/scalar.h"

namespace sibila::query {
namespace {

/// What must last until the backend has answered.
struct Selecting {
  model::Read read;
  PageBuilder page;
  std::vector<std::string> warnings;
  /// Only if the request's values have made one. Otherwise the read has the plan's, which `page` keeps alive.
  std::optional<model::Projection> projection;
};

Result<std::uint64_t> limit_value(const std::optional<Expression>& limit, const Scope& scope) {
  if (!limit || is_unset(*limit, scope)) return PageBuilder::kUnlimited;
  const Value value = TRY(evaluate(*limit, scope));
  if (!value || value->empty()) return invalid("Invalid null value of limit");
  const std::int64_t count = types::decode_integer(*value);
  if (count <= 0) return invalid("LIMIT must be strictly positive");
  return static_cast<std::uint64_t>(count);
}

Result<PageBuilder::Limits> limits_of(const SelectPlan& plan, const Request& request, const Scope& scope) {
  PageBuilder::Limits limits{.total = TRY(limit_value(plan.limit, scope)),
                             .per_partition = TRY(limit_value(plan.per_partition_limit, scope))};
  if (plan.distinct) limits.per_partition = 1;
  if (request.options.page_size > 0) limits.page = request.options.page_size;
  if (plan.sort_columns.empty()) return limits;
  // No partition can give more rows than the whole result has.
  limits.per_partition = std::min(limits.per_partition, limits.total);
  return limits;
}

/// Makes `read` go on from `state`. As in Cassandra, that may have come from a query of other partitions: a
/// query of one takes only the state's row, and a query of several that lacks its partition gives nothing.
void resume(model::Read& read, PagingState& state) {
  model::Position& position = state.position;
  if (auto* keys = std::get_if<model::PartitionKeys>(&read.partitions)) {
    if (keys->size() == 1 && keys->front() != position.partition_key) {
      if (position.clustering_key.value_or(Bytes()).empty()) return;  // It has no row to go on from.
      position.partition_key = keys->front();
    }
    keys->erase(keys->begin(), std::ranges::find(*keys, position.partition_key));
    if (keys->empty()) return;
  }
  read.after = position;
}

Result<std::unique_ptr<Selecting>> prepare_read(const SelectPlan& plan, const Request& request) {
  const protocol::QueryOptions& options = request.options;
  if (options.consistency == Consistency::kAny)
    return invalid("ANY ConsistencyLevel is only supported for writes");
  const Scope scope = request.scope();
  const PageBuilder::Limits limits = TRY(limits_of(plan, request, scope));
  model::Read read{.table = plan.tables[0],
                   .reversed = plan.reversed,
                   .static_only_rows = !plan.where.restricts(schema::ColumnKind::kClustering) &&
                                       !plan.where.restricts(schema::ColumnKind::kRegular),
                   .now = scope.now,
                   .consistency = options.consistency};
  TRY(plan.where.fill(read, scope));
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  // Cassandra reads partitions one at a time if it pages or aggregates, and otherwise all at once.
  const bool reads_all_at_once =
      plan.grouping.kind == Grouping::Kind::kNone &&
      (options.page_size <= 0 || (plan.sort_columns.empty() && limits.total <= limits.page));
  if (ring::is_serial(options.consistency) && keys != nullptr && keys->size() > 1 && reads_all_at_once) {
    return invalid("SERIAL/LOCAL_SERIAL consistency may only be requested for one partition at a time");
  }
  const bool reads_nothing = keys != nullptr && keys->empty();
  if (!plan.sort_columns.empty() && options.page_size > 0 &&
      (!reads_nothing || plan.grouping.kind != Grouping::Kind::kNone)) {
    return invalid(
        "Cannot page queries with both ORDER BY and a IN restriction on the partition key; you must either "
        "remove the ORDER BY or the IN and sort client side, or disable paging for this query");
  }
  PagingState start;
  if (options.paging_state) {
    start = TRY(decode_paging_state(*options.paging_state, *read.table));
    resume(read, start);
    if (start.rows >= limits.total) read.partitions = model::PartitionKeys();
  }
  std::vector<std::string> warnings;
  if (plan.grouping.kind == Grouping::Kind::kNone) {
    read.expected_rows = std::min(limits.total, limits.page);
  } else if (plan.where.is_key_range()) {
    warnings.emplace_back("Aggregation query used without partition key");
  } else if (plan.where.has_partition_in()) {
    warnings.emplace_back("Aggregation query used on multiple partition keys (IN restriction)");
  }
  auto shared = std::static_pointer_cast<const SelectPlan>(plan.shared_from_this());
  // NOLINTNEXTLINE(modernize-make-unique): that would move the builder, which is better made in place.
  std::unique_ptr<Selecting> work(new Selecting{
      std::move(read), PageBuilder(std::move(shared), request.environment, scope, limits, std::move(start)),
      std::move(warnings), plan.needed_cells.projection_for(scope)});
  work->read.projection = work->projection ? &*work->projection : plan.needed_cells.projection();
  return work;
}

}  // namespace

void SelectPlan::run(const Request& request, Completion<protocol::Reply> done) const {
  Result<std::unique_ptr<Selecting>> prepared = prepare_read(*this, request);
  if (!prepared) return done(Failure(std::move(prepared).error()));
  Selecting& work = **prepared;
  request.environment.backend.read(
      work.read, work.page, [kept = *std::move(prepared), reply = std::move(done)](Result<> outcome) mutable {
        if (!outcome) return reply(Failure(std::move(outcome).error()));
        Result<protocol::Rows> rows = kept->page.finish(kept->read);
        if (!rows) return reply(Failure(std::move(rows).error()));
        reply(protocol::Reply{*std::move(rows), std::move(kept->warnings)});
      });
}

}  // namespace sibila::query
