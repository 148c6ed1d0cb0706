#include <algorithm>

#include "base/pooled.h"
#include "query/access/authorize.h"
#include "query/select/page_builder.h"
#include "ring/consistency.h"
#include "types/scalar.h"

namespace sibila::query {
namespace {

/// What must last until the backend has answered.
struct Selecting {
  void clear();

  /// Its keys and slices stay from one statement to the next, for their memory.
  model::Read read;
  std::optional<PageBuilder> page;
  std::vector<std::string> warnings;
  /// Only if the request's values have made one. Otherwise the read has the plan's, which `page` keeps alive.
  std::optional<model::Projection> projection;
  std::optional<model::Nearest> nearest;
  Completion<protocol::Reply> done;
};

bool is_worth_keeping(const model::Read& read) {
  constexpr std::size_t kMostKeptBytes = 512;
  std::size_t bytes = read.slices.capacity() * sizeof(model::Slice);
  for (const model::Slice& slice : read.slices) bytes += slice.start.capacity() + slice.end.capacity();
  if (const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions)) {
    bytes += keys->capacity() * sizeof(Bytes);
    for (const Bytes& key : *keys) bytes += key.capacity();
  }
  return bytes <= kMostKeptBytes && read.filter.empty();
}

void Selecting::clear() {
  if (!is_worth_keeping(read)) read = {};
  read.table.reset();
  read.after.reset();
  page.reset();
  warnings.clear();
  projection.reset();
  read.nearest = nullptr;
  nearest.reset();
  done = nullptr;
}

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
  if (plan.result().distinct) limits.per_partition = 1;
  if (request.options.page_size > 0) limits.page = request.options.page_size;
  if (plan.result().sort_columns.empty()) return limits;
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

/// The nearest rows come in one page.
Result<> prepare_nearest(const SelectPlan& plan, const Request& request, PageBuilder::Limits& limits,
                         Selecting& work) {
  if (plan.result().grouping.kind != Grouping::Kind::kNone)
    return invalid("Top-K queries can not be run with aggregation");
  const bool has_limit = limits.total != PageBuilder::kUnlimited;
  work.nearest =
      TRY(plan.nearest.value().with_values(request, has_limit ? std::optional(limits.total) : std::nullopt));
  work.read.nearest = &*work.nearest;
  if (limits.per_partition != PageBuilder::kUnlimited)
    return invalid("Top-K queries do not support per-partition limits");
  if (limits.page < limits.total) {
    work.warnings.push_back(
        fmt::format("Top-K queries do not support paging and the page size is set to {0}, which is less than "
                    "LIMIT {1}. The "
                    "page size has been set to {1} to match the LIMIT.",
                    limits.page, limits.total));
  }
  limits.page = PageBuilder::kUnlimited;
  return {};
}

Result<> prepare_read(const SelectPlan& plan, const Request& request, Selecting& work) {
  const protocol::QueryOptions& options = request.options;
  if (options.consistency == Consistency::kAny)
    return invalid("ANY ConsistencyLevel is only supported for writes");
  const Scope scope = request.scope();
  PageBuilder::Limits limits = TRY(limits_of(plan, request, scope));
  if (plan.nearest) TRY(prepare_nearest(plan, request, limits, work));
  const SelectPlan::References& references = plan.references_of_this_thread();
  const ResultPlan& result = plan.result();
  model::Read& read = work.read;
  read.table = references.table;
  read.reversed = result.reversed;
  read.static_only_rows = !plan.where.restricts(schema::ColumnKind::kClustering) &&
                          !plan.where.restricts(schema::ColumnKind::kRegular);
  read.now = scope.now;
  read.consistency = options.consistency;
  TRY(plan.where.fill(read, scope));
  if (access::shows_changes(*read.table))
    TRY(access::authorize_changes(read, request.client.identity, *request.environment.backend.schema()));
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  // Cassandra reads partitions one at a time if it pages or aggregates, and otherwise all at once.
  const bool reads_all_at_once =
      result.grouping.kind == Grouping::Kind::kNone &&
      (options.page_size <= 0 || (result.sort_columns.empty() && limits.total <= limits.page));
  if (ring::is_serial(options.consistency) && keys != nullptr && keys->size() > 1 && reads_all_at_once) {
    return invalid("SERIAL/LOCAL_SERIAL consistency may only be requested for one partition at a time");
  }
  const bool reads_nothing = keys != nullptr && keys->empty();
  if (!result.sort_columns.empty() && options.page_size > 0 &&
      (!reads_nothing || result.grouping.kind != Grouping::Kind::kNone)) {
    return invalid(
        "Cannot page queries with both ORDER BY and a IN restriction on the partition key; you must either "
        "remove the ORDER BY or the IN and sort client side, or disable paging for this query");
  }
  PagingState start;
  if (options.paging_state && !plan.nearest) {
    start = TRY(decode_paging_state(*options.paging_state, *read.table));
    resume(read, start);
    if (start.rows >= limits.total) read.partitions = model::PartitionKeys();
  }
  read.expected_rows = PageBuilder::kUnlimited;
  if (result.grouping.kind == Grouping::Kind::kNone) {
    read.expected_rows = std::min(limits.total, limits.page);
  } else if (plan.where.is_key_range()) {
    work.warnings.emplace_back("Aggregation query used without partition key");
  } else if (plan.where.has_partition_in()) {
    work.warnings.emplace_back("Aggregation query used on multiple partition keys (IN restriction)");
  }
  work.page.emplace(references, request.environment, scope, limits, std::move(start));
  work.projection = result.needed_cells.projection_for(scope);
  read.projection = work.projection ? &*work.projection : result.needed_cells.projection();
  return {};
}

Result<protocol::Reply> finish_read(Selecting& work, Result<> outcome) {
  TRY(std::move(outcome));
  return protocol::Reply{TRY(work.page->finish(work.read)), std::move(work.warnings)};
}

}  // namespace

void SelectPlan::run(const Request& request, Completion<protocol::Reply> done) const {
  Pooled<Selecting> taken = Pool<Selecting>::take();
  Selecting& work = *taken;
  if (Result<> prepared = prepare_read(*this, request, work); !prepared)
    return done(Failure(std::move(prepared).error()));
  work.done = std::move(done);
  request.environment.backend.read(work.read, *work.page, [kept = std::move(taken)](Result<> outcome) {
    kept->done(finish_read(*kept, std::move(outcome)));
  });
}

}  // namespace sibila::query
