#include "query/select/nearest_order.h"

#include <algorithm>

#include "ann/point.h"
#include "query/names.h"
#include "query/where/where.h"
#include "ring/consistency.h"

namespace sibila::query {
namespace {

constexpr std::uint64_t kMostNearestRows = 1000;

}  // namespace

Result<std::optional<NearestOrder>> NearestOrder::bind(const cql::Select& statement, Binder& binder) {
  const auto count = std::ranges::count_if(
      statement.order_by, [](const cql::Ordering& one) { return one.nearest_to.has_value(); });
  if (count == 0) return std::nullopt;
  if (count > 1) return invalid("Cannot specify more than one ANN ordering");
  if (statement.order_by.size() > 1) return invalid("ANN ordering does not support any other ordering");
  const cql::Ordering& ordering = statement.order_by.front();
  const schema::Column* column = TRY(find_column(*binder.table(), ordering.column));
  Expression vector = TRY(binder.term(ordering.nearest_to.value(), {column->name, column->type}));
  if (ordering.descending) return invalid("Descending ANN ordering is not supported");
  return NearestOrder{.column = column, .vector = std::move(vector)};
}

Result<> NearestOrder::find_index(const schema::Table& table, bool allows_filtering) {
  for (const schema::Index& one : table.indexes) {
    if (one.column == column->id && one.similarity) index = &one;
  }
  if (index != nullptr) return {};
  if (!allows_filtering) return needs_filtering();
  return invalid("ANN ordering by vector requires the column to be indexed with 'sai'");
}

Result<model::Nearest> NearestOrder::with_values(const Request& request,
                                                 std::optional<std::uint64_t> limit) const {
  if (const Consistency level = request.options.consistency; ring::is_serial(level)) {
    return invalid(
        "Top-K queries can only be run with consistency level ONE/LOCAL_ONE. Consistency level {} was used. "
        "Sibila takes every level but the serial ones",
        ring::name_of(level));
  }
  if (!limit)
    return invalid(
        "Top-K queries must have a limit specified and the limit must be less than the query page size");
  const Scope scope = request.scope();
  if (is_unset(vector, scope)) return invalid("Unsupported unset value for column {}", column->name);
  Value value = TRY(evaluate(vector, scope));
  if (!value) return invalid("Unsupported null value for column {}", column->name);
  if (*limit > kMostNearestRows) {
    return invalid(
        "Use of ANN OF in an ORDER BY clause requires a LIMIT that is not greater than {}. LIMIT was {}",
        kMostNearestRows, *limit);
  }
  TRY(ann::Point(index->similarity.value()).assign(*value));
  return model::Nearest{index, *std::move(value), *limit, request.environment.memory.largest_message() / 2};
}

}  // namespace sibila::query
