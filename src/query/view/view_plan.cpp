#include "query/view/view_plan.h"

#include <algorithm>

#include "query/names.h"
#include "query/view/view_names.h"

namespace sibila::query {
namespace {

using Total = ViewPlan::Total;

/// A view's functions are pure, so they use neither.
functions::Context unused_context() {
  static ManualClock clock(0);
  return {clock, system_random()};
}

/// Finds the timestamp 'now', however deep in a constant it is.
struct WatchedClock final : Clock {
  Timestamp now() const override {
    was_asked = true;
    return 0;
  }

  mutable bool was_asked = false;
};

/// A table may gain a static column after its view was made.
cql::ViewQuery with_columns_for_star(cql::ViewQuery query, const schema::Table& table) {
  if (!query.selectors.empty()) return query;
  for (const schema::Column& column : table.columns) {
    if (column.kind != schema::ColumnKind::kStatic)
      query.selectors.push_back({{.kind = cql::Term::Kind::kColumn, .text = column.name}});
  }
  return query;
}

/// Gives the query with the columns of the wide table in place of those that it named.
Result<cql::ViewQuery> gather_inputs(const cql::ViewQuery& query, const ViewNames& names, ViewPlan& plan) {
  const schema::Table& first = *names.tables().front();
  schema::Table wide{.keyspace = first.keyspace, .name = first.name};
  const auto as_input = [&](std::size_t source, const schema::Column& column) -> cql::Term {
    const auto is_it = [&](const ViewPlan::Input& one) {
      return one.source == source && one.column == &column;
    };
    const auto id = static_cast<std::size_t>(std::ranges::find_if(plan.inputs, is_it) - plan.inputs.begin());
    if (id == plan.inputs.size()) {
      std::string name = query.sources.size() > 1 ? query.sources[source].name() + "." : "";
      name += column.name;
      while (wide.find_column(name) != nullptr) name += '_';
      plan.inputs.push_back({source, &column});
      wide.add_column({std::move(name), column.type});
    }
    return {.kind = cql::Term::Kind::kColumn, .text = wide.columns[id].name};
  };
  cql::ViewQuery on_inputs = TRY(names.replace_columns(with_columns_for_star(query, first), as_input));
  wide.arrange_columns();
  plan.wide_table = std::make_shared<const schema::Table>(std::move(wide));
  return on_inputs;
}

bool has_aggregate(const Expression& expression) {
  return expression.kind == Expression::Kind::kAggregate ||
         std::ranges::any_of(expression.parts, has_aggregate);
}

Result<std::vector<Expression>> bind_join(const cql::ViewSource& join, std::size_t source,
                                          const schema::Table& table, const ViewPlan& plan, Binder& binder) {
  const auto reads_joined_table = [&](const Expression& side) {
    return std::ranges::any_of(
        side.columns(), [&](const schema::Column* one) { return plan.inputs[one->id].source == source; });
  };
  const std::span key_columns =
      std::span(table.columns).first(table.partition_key_size + table.clustering_size);
  const auto refusal = [&] {
    return invalid(
        "A view joins by key: ON must give each of {} in {} once, from the tables before it, and nothing "
        "else",
        column_names(key_columns), join.name());
  };
  std::vector<Expression> key(key_columns.size());
  if (join.on.size() != key.size()) return refusal();
  for (const auto& [left, right] : join.on) {
    Expression own = TRY(bind_view_selector(left, binder));
    Expression other = TRY(bind_view_selector(right, binder));
    if (!reads_joined_table(own)) std::swap(own, other);
    const ViewPlan::Input* input = plan.input_of(own);
    if (input == nullptr || input->source != source || !input->column->is_key() ||
        reads_joined_table(other) || has_aggregate(other))
      return refusal();
    if (*other.type != *own.type) {
      return invalid(
          "Cannot join {0} of type {1} to {2} of type {3}. If it has a cast, write CAST({2} AS {1})",
          own.name, types::to_cql(*own.type), other.name, types::to_cql(*other.type));
    }
    Expression& slot = key[static_cast<std::size_t>(input->column - table.columns.data())];
    if (slot.type) return refusal();
    slot = std::move(other);
  }
  return key;
}

Total total_named(std::string_view function) {
  if (function == "sum") return Total::kSum;
  if (function == "avg") return Total::kAverage;
  if (function == "min") return Total::kMin;
  return function == "max" ? Total::kMax : Total::kCount;
}

Result<ViewPlan::Output> bind_output(const cql::Selector& selector, const ViewPlan& plan, Binder& binder) {
  if (selector.term.kind != cql::Term::Kind::kColumn && !selector.alias) {
    return invalid(
        "Can only select columns by name when defining a materialized view (got {}). Name it with AS",
        cql::to_cql(selector.term));
  }
  Expression value = TRY(bind_view_selector(selector.term, binder));
  const ViewPlan::Input* input = plan.input_of(value);
  ViewPlan::Output output{.name = selector.alias ? *selector.alias : input->column->name,
                          .type = input != nullptr ? value.type : types::freeze(value.type)};
  if (value.kind != Expression::Kind::kAggregate) {
    if (has_aggregate(value))
      return invalid("A view cannot compute with a total, as in {}. Do that when you read it", value.name);
    output.value = std::move(value);
    return output;
  }
  output.total = total_named(value.function->name);
  // count(*) counts a value that is never null.
  output.value =
      value.parts.empty() ? Expression{.type = output.type, .constant = Bytes()} : value.parts.front();
  return output;
}

}  // namespace

Result<ViewPlan> ViewPlan::make(const cql::ViewQuery& query, const schema::Schema& schema,
                                const schema::Keyspace& keyspace) {
  const ViewNames names = TRY(ViewNames::of(query, keyspace));
  if (query.selectors.empty() && query.sources.size() > 1)
    return invalid("A view with a join must name its columns, in place of *");
  ViewPlan plan{.has_totals = !query.group_by.empty()};
  const cql::ViewQuery on_inputs = TRY(gather_inputs(query, names, plan));
  const cql::Parsed without_markers;
  Markers markers(without_markers);
  WatchedClock clock;
  Binder binder(schema, plan.wide_table, markers, {clock, system_random()});

  plan.sources.push_back({names.tables().front()});
  for (std::size_t source = 1; source < query.sources.size(); ++source) {
    const cql::ViewSource& join = on_inputs.sources[source];
    const schema::TablePtr& table = names.tables()[source];
    plan.sources.push_back({table, join.is_left_join, TRY(bind_join(join, source, *table, plan, binder))});
  }
  for (const cql::Selector& selector : on_inputs.selectors) {
    Output output = TRY(bind_output(selector, plan, binder));
    if (const Output* earlier = plan.find_output(output.name)) {
      if (plan.input_of(output.value) != nullptr && earlier->value.column == output.value.column &&
          earlier->total == output.total)
        continue;
      return invalid("The view has two columns named {}: give one another name with AS", output.name);
    }
    plan.outputs.push_back(std::move(output));
  }
  if (on_inputs.where) plan.filter = TRY(ViewFilter::bind(*on_inputs.where, binder));
  if (clock.was_asked) return invalid("A view computes only with constants, and 'now' changes");
  return plan;
}

bool ViewPlan::gives_the_same_as(const ViewPlan& after) const {
  const auto joins_alike = [](const Source& a, const Source& b) {
    return std::ranges::equal(a.key, b.key, computes_alike);
  };
  return std::ranges::equal(outputs, after.outputs, computes_alike, &Output::value, &Output::value) &&
         std::ranges::equal(sources, after.sources, joins_alike) &&
         (!filter || filter->tests_alike(after.filter.value()));
}

const ViewPlan::Input* ViewPlan::input_of(const Expression& expression) const {
  return expression.kind == Expression::Kind::kColumn ? &inputs[expression.column->id] : nullptr;
}

const ViewPlan::Output* ViewPlan::find_output(std::string_view name) const {
  const auto found = std::ranges::find(outputs, name, &Output::name);
  return found == outputs.end() ? nullptr : &*found;
}

Scope ViewPlan::scope_of(const model::RowView& wide_row) const {
  return {.context = unused_context(), .table = wide_table.get(), .row = &wide_row};
}

}  // namespace sibila::query
