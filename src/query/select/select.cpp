#include "query/select/select.h"

#include <algorithm>

#include "base/published.h"
#include "base/text.h"
#include "cql/identifier.h"
#include "query/names.h"

namespace sibila::query {
namespace {

Result<std::optional<Expression>> bind_limit(const std::optional<cql::Term>& term, const char* name,
                                             Binder& binder) {
  if (!term) return std::nullopt;
  return TRY(binder.term(*term, {name, types::native(types::TypeKind::kInt)}));
}

/// The key column that an element of GROUP BY is, or is a function of.
Result<const schema::Column*> grouped_column(const Expression& element) {
  if (element.kind == Expression::Kind::kAggregate) {
    return invalid("Aggregate functions are not supported within the GROUP BY clause, got: system.{}",
                   element.function->name);
  }
  if (element.kind != Expression::Kind::kCall) {
    if (element.column != nullptr && element.column->is_key()) return element.column;
    return invalid("Group by is currently only supported on the columns of the PRIMARY KEY, got {}",
                   element.name);
  }
  const std::vector<const schema::Column*> columns = element.columns();
  if (columns.empty()) return invalid("GROUP BY functions must have one clustering column name as parameter");
  if (columns.size() > 1) {
    std::vector<std::string> names;
    for (const schema::Column* column : columns) names.push_back(cql::quote_if_needed(column->name));
    return invalid("GROUP BY functions accept only one clustering column as parameter, got: {}",
                   join(names, ","));
  }
  if (columns[0]->kind == schema::ColumnKind::kClustering) return columns[0];
  return invalid("Group by functions are only supported on clustering columns, got {}", columns[0]->name);
}

/// Rows arrive in the column's order, so a group is whole only if the function keeps that order.
Result<> check_monotonic(const Expression& element) {
  if (element.column != nullptr) return {};
  constexpr std::array kMonotonic{"floor", "todate", "totimestamp", "tounixtimestamp"};
  std::string name = element.kind == Expression::Kind::kCall ? element.function->name : "";
  std::erase(name, '_');
  const auto reads_column = [](const Expression& part) { return !part.columns().empty(); };
  if (std::ranges::count(kMonotonic, name) > 0 &&
      std::ranges::none_of(std::span(element.parts).subspan(1), reads_column)) {
    return check_monotonic(element.parts[0]);
  }
  return invalid("Only monotonic functions are supported in the GROUP BY clause. Got: {}", element.name);
}

std::size_t count_inputs(const Selection& selection, schema::ColumnKind kind) {
  return std::ranges::count(selection.inputs(), kind, &schema::Column::kind);
}

bool selects_only_statics(const Selection& selection) {
  using enum schema::ColumnKind;
  return count_inputs(selection, kStatic) > 0 &&
         count_inputs(selection, kClustering) + count_inputs(selection, kRegular) == 0;
}

bool shows_cell_times(const Expression& selector) {
  using Kind = Expression::Kind;
  return selector.kind == Kind::kWriteTime || selector.kind == Kind::kMaxWriteTime ||
         selector.kind == Kind::kTtl || std::ranges::any_of(selector.parts, shows_cell_times);
}

std::size_t described_markers(const Markers& markers) {
  return std::ranges::count_if(markers.specs,
                               [](const protocol::ColumnSpec& spec) { return spec.type != nullptr; });
}

}  // namespace

Result<PlanPtr> SelectPlan::make(const cql::Select& statement, const Planning& planning) {
  auto plan = std::make_shared<SelectPlan>();
  plan->tables = {TRY(find_table(planning.schema, statement.table, planning.keyspace))};
  ResultPlan& result = *plan->result_;
  result.table = plan->tables[0];
  Binder binder(planning.schema, plan->tables[0], planning.markers, planning.context());
  result.selection = TRY(Selection::bind(statement, binder));
  result.rows_need_values = described_markers(planning.markers) > 0 || !statement.group_by.empty();
  // Cassandra lets its virtual tables be filtered freely.
  const bool is_virtual =
      planning.schema.find_keyspace(plan->tables[0]->keyspace)->kind == schema::Keyspace::Kind::kVirtual;
  plan->nearest = TRY(NearestOrder::bind(statement, binder));
  plan->where =
      TRY(Where::bind(statement.where, binder,
                      {.only_statics = selects_only_statics(result.selection),
                       .selects_statics = count_inputs(result.selection, schema::ColumnKind::kStatic) > 0,
                       .selects_regulars = count_inputs(result.selection, schema::ColumnKind::kRegular) > 0,
                       .allow_filtering = statement.allow_filtering || is_virtual,
                       .nearest = plan->nearest ? plan->nearest->column : nullptr}));
  plan->is_scan = plan->where.is_key_range();
  result.distinct = statement.distinct;
  if (statement.distinct) {
    if (statement.per_partition_limit)
      return invalid("PER PARTITION LIMIT is not allowed with SELECT DISTINCT queries");
    TRY(plan->check_distinct(statement));
  }
  TRY(plan->plan_grouping(statement, binder));
  TRY(plan->nearest ? plan->nearest->find_index(*result.table, statement.allow_filtering)
                    : plan->plan_order(statement));
  TRY(plan->where.check_filtering());
  plan->limit = TRY(bind_limit(statement.limit, "[limit]", binder));
  plan->per_partition_limit = TRY(bind_limit(statement.per_partition_limit, "[per_partition_limit]", binder));
  if (!statement.selectors.empty()) {
    std::vector<const schema::Column*> others = plan->where.filtered_columns();
    if (plan->nearest) others.push_back(plan->nearest->column);
    if (result.table->view && std::ranges::any_of(result.selection.selectors(), shows_cell_times))
      others.push_back(result.table->find_column(result.table->view->source_times));
    result.needed_cells = NeededCells(
        result.selection.selectors(), others,
        result.grouping.kind == Grouping::Kind::kAll && result.sort_columns.empty(), planning.context());
  }
  result.selection.find_places(*plan->tables[0], result.needed_cells.projection());
  plan->columns = result.selection.columns();
  plan->partition_key_markers = plan->where.partition_key_markers();
  return plan;
}

const SelectPlan::References& SelectPlan::references_of_this_thread() const {
  LazyReferences& own = references_.own();
  std::call_once(own.once, [&] {
    own.references = {counted_apart<const ResultPlan>(result_), counted_apart(tables[0]),
                      counted_apart(columns)};
  });
  return own.references;
}

Result<> SelectPlan::check_distinct(const cql::Select& statement) const {
  if (where.restricts(schema::ColumnKind::kClustering) || where.restricts(schema::ColumnKind::kRegular) ||
      nearest) {
    return invalid(
        "SELECT DISTINCT with WHERE clause only supports restriction by partition key and/or static "
        "columns.");
  }
  std::vector<const schema::Column*> inputs = result_->selection.inputs();
  // Rows of several partitions are sorted after they are read, by columns that are then requested too.
  for (const cql::Ordering& ordering : statement.order_by) {
    if (where.has_partition_in()) inputs.push_back(TRY(find_column(*tables[0], ordering.column)));
  }
  for (const schema::Column* column : inputs) {
    if (column->kind == schema::ColumnKind::kPartitionKey || column->kind == schema::ColumnKind::kStatic)
      continue;
    return invalid(
        "SELECT DISTINCT queries must only request partition key columns and/or static columns (not {})",
        column->name);
  }
  for (const schema::Column& column : tables[0]->partition_key()) {
    if (!where.is_key_range() || std::ranges::count(inputs, &column) > 0) continue;
    return invalid("SELECT DISTINCT queries must request all the partition key columns (missing {})",
                   column.name);
  }
  return {};
}

Result<> SelectPlan::plan_grouping(const cql::Select& statement, Binder& binder) {
  if (statement.group_by.empty()) {
    if (result_->selection.aggregates().empty()) return {};
    result_->grouping.kind = Grouping::Kind::kAll;
    if (statement.per_partition_limit)
      return invalid("PER PARTITION LIMIT is not allowed with aggregate queries.");
    return {};
  }
  const schema::Table& table = *tables[0];
  std::size_t next = 0;
  for (const cql::Term& term : statement.group_by) {
    if (result_->grouping.function)
      return invalid("Functions are only supported on the last element of the GROUP BY clause");
    Expression element = TRY(binder.selector(term));
    const schema::Column* column = TRY(grouped_column(element));
    for (; next >= table.columns.size() || &table.columns[next] != column; ++next) {
      if (next < table.columns.size() && where.is_fixed_by_equality(table.columns[next])) continue;
      return invalid(
          "Group by currently only support groups of columns following their declared order in the PRIMARY "
          "KEY");
    }
    ++next;
    if (element.column != nullptr) continue;
    TRY(check_monotonic(element));
    result_->grouping.function = std::move(element);
  }
  if (next < table.partition_key_size)
    return invalid("Group by is not supported on only a part of the partition key");
  if (next > table.partition_key_size && result_->distinct) {
    return invalid("Grouping on clustering columns is not allowed for SELECT DISTINCT queries");
  }
  result_->grouping.kind = Grouping::Kind::kByKey;
  result_->grouping.clustering_columns =
      next - table.partition_key_size - (result_->grouping.function ? 1 : 0);
  return {};
}

Result<> SelectPlan::plan_order(const cql::Select& statement) {
  if (statement.order_by.empty()) return {};
  const schema::Table& table = *tables[0];
  std::vector<std::pair<const schema::Column*, bool>> orderings;
  for (const cql::Ordering& ordering : statement.order_by) {
    const schema::Column* column = TRY(find_column(table, ordering.column));
    auto earlier = std::ranges::find(orderings, column, [](const auto& entry) { return entry.first; });
    (earlier == orderings.end() ? orderings.emplace_back() : *earlier) = {column, ordering.descending};
  }
  if (where.uses_index())
    return invalid("ORDER BY with 2ndary indexes is not supported, except for ANN queries.");
  if (where.is_key_range()) {
    return invalid("ORDER BY is only supported when the partition key is restricted by an EQ or an IN.");
  }
  std::size_t next = 0;
  for (const auto& [column, descending] : orderings) {
    if (column->kind != schema::ColumnKind::kClustering) {
      return invalid(
          "Order by is currently only supported on the clustered columns of the PRIMARY KEY, got {}",
          column->name);
    }
    for (; next != column->position; ++next) {
      if (next < table.clustering_size && where.is_fixed_by_equality(table.clustering()[next])) continue;
      return invalid(
          "Order by currently only supports the ordering of columns following their declared order in the "
          "PRIMARY KEY");
    }
    ++next;
    if (where.has_partition_in()) result_->sort_columns.push_back(column);
  }
  result_->reversed = orderings[0].second != orderings[0].first->descending;
  for (const auto& [column, descending] : orderings) {
    if ((descending != column->descending) != result_->reversed)
      return invalid("Unsupported order by relation");
  }
  return {};
}

}  // namespace sibila::query
