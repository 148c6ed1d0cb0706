#include <algorithm>
#include <set>

#include "base/text.h"
#include "cql/parser.h"
#include "cql/print_view.h"
#include "query/ddl/properties.h"
#include "query/ddl/views.h"
#include "query/view/portability.h"
#include "query/view/view_names.h"
#include "schema/ledger.h"

namespace sibila::query::ddl {
namespace {

using NameList = std::vector<std::string>;

cql::Term column_named(const std::string& name) {
  return {.kind = cql::Term::Kind::kColumn, .text = name};
}

/// In one spelling, which a column that a table gains later cannot make ambiguous. Its GROUP BY names the
/// view's own columns.
Result<cql::ViewQuery> canonical_query(const cql::ViewQuery& written, const schema::Keyspace& keyspace) {
  const ViewNames names = TRY(ViewNames::of(written, keyspace));
  const auto spell = [&](std::size_t source, const schema::Column& column) {
    return names.spell(source, column.name);
  };
  cql::ViewQuery query = TRY(names.replace_columns(written, spell));
  const auto name_of = [](const cql::Selector& selector) {
    return selector.alias.value_or(selector.term.text);
  };
  for (cql::Term& group : query.group_by) {
    if (group.kind == cql::Term::Kind::kColumn &&
        std::ranges::count(query.selectors, group.text, name_of) > 0)
      continue;
    TRY(names.replace_in(group, query.sources.size(), spell));
    const std::string text = cql::write_selector(group);
    const auto selected = std::ranges::find(
        query.selectors, text, [](const cql::Selector& one) { return cql::write_selector(one.term); });
    if (selected == query.selectors.end())
      return invalid("GROUP BY has {}, which the view does not select", text);
    group = column_named(name_of(*selected));
  }
  // What is kept is the text, so that is what must make sense.
  return cql::parse_view_query(cql::to_cql(query, ""));
}

Result<> check_sources(const cql::ViewQuery& query, const ViewPlan& plan, const std::string& view) {
  const auto refuse_static = [&](const schema::Column& column) {
    return invalid("Cannot include static column '{}' in materialized view '{}'", column.name, view);
  };
  for (const ViewPlan::Source& source : plan.sources) {
    if (source.table->options.gc_grace_seconds == 0) {
      return invalid(
          "Cannot create materialized view '{}' for base table '{}' with gc_grace_seconds of 0, {}", view,
          source.table->name, kGraceReason);
    }
    if (query.selectors.empty() && source.table->static_size > 0)
      return refuse_static(source.table->statics()[0]);
  }
  for (const ViewPlan::Input& input : plan.inputs) {
    if (input.column->kind == schema::ColumnKind::kStatic) return refuse_static(*input.column);
  }
  return {};
}

Result<> add_view_columns(schema::Table& view, const ViewPlan& plan, const NameList& key,
                          std::size_t partition_size) {
  TRY(check_column_count(plan.outputs.size()));
  for (const std::string& name : key) {
    const ViewPlan::Output* output = plan.find_output(name);
    if (view.find_column(name) != nullptr)
      return invalid("Duplicate column '{}' in PRIMARY KEY clause for materialized view '{}'", name,
                     view.name);
    if (output == nullptr)
      return invalid("Unknown column '{}' referenced in PRIMARY KEY for materialized view '{}'", name,
                     view.name);
    if (output->total != ViewPlan::Total::kNone)
      return invalid("The total {} cannot be in the view's key", name);
    if (output->type->is_collection() && output->type->is_multi_cell())
      return invalid("Invalid non-frozen collection type '{}' for PRIMARY KEY column '{}'",
                     types::to_cql(*output->type), name);
    TRY(check_key_type(name, *output->type));
    const bool is_clustering = view.columns.size() >= partition_size;
    const ViewPlan::Input* input = plan.input_of(output->value);
    view.add_column(
        {.name = name,
         .type = output->type,
         .kind = is_clustering ? schema::ColumnKind::kClustering : schema::ColumnKind::kPartitionKey,
         .descending = is_clustering && input != nullptr && input->column->descending});
  }
  for (const ViewPlan::Output& output : plan.outputs) {
    if (view.find_column(output.name) == nullptr) view.add_column({output.name, output.type});
  }
  std::string hidden = "$source_times";
  while (view.find_column(hidden) != nullptr) hidden += '_';
  view.view.value().source_times = view.next_column_id;
  view.add_column({hidden, types::native(types::TypeKind::kBlob)});
  view.arrange_columns();
  return {};
}

/// A view's row must stand for one row of its first table.
Result<> check_has_source_key(const ViewPlan& plan, const NameList& key, const std::string& view) {
  for (const ViewPlan::Output& output : plan.outputs) {
    if (output.total != ViewPlan::Total::kNone)
      return invalid("The total {} needs GROUP BY, with the columns of the view's key", output.name);
  }
  const schema::Table& table = *plan.sources.front().table;
  NameList missing;
  for (const schema::Column& column : table.columns) {
    const auto is_its_copy = [&](const std::string& name) {
      const ViewPlan::Input* input = plan.input_of(plan.find_output(name)->value);
      return input != nullptr && input->source == 0 && input->column == &column;
    };
    if (column.is_key() && std::ranges::none_of(key, is_its_copy)) missing.push_back(column.name);
  }
  if (missing.empty()) return {};
  return invalid(
      "Cannot create materialized view '{}' without primary key columns {} from base table '{}'. Rows would "
      "overwrite one another",
      view, join(missing), table.name);
}

Result<> check_groups(const cql::ViewQuery& query, const ViewPlan& plan, const NameList& key) {
  std::set<std::string> groups;
  for (const cql::Term& group : query.group_by) groups.insert(group.text);
  if (groups != std::set(key.begin(), key.end()))
    return invalid("GROUP BY must have just the columns of the view's key: {}", join(key));
  for (const ViewPlan::Output& output : plan.outputs) {
    if (output.total == ViewPlan::Total::kNone && !groups.contains(output.name))
      return invalid(
          "{0} is neither in the view's key nor a total. If it has one value in a group, select max({0})",
          output.name);
  }
  return {};
}

/// Cassandra wants the order of every clustering column. Sibila's own forms take that of the first few.
Result<> set_view_order(schema::Table& view, std::span<const cql::ClusteringOrder> orders) {
  const std::span clustering = std::span(view.columns).subspan(view.partition_key_size, view.clustering_size);
  const std::size_t needed =
      view.view.value().is_portable ? clustering.size() : std::min(orders.size(), clustering.size());
  if (orders.empty()) return {};
  if (!std::ranges::equal(orders, clustering.first(needed), {}, &cql::ClusteringOrder::column,
                          &schema::Column::name))
    return invalid("Clustering key columns must exactly match columns in CLUSTERING ORDER BY directive");
  for (std::size_t i = 0; i < orders.size(); ++i) clustering[i].descending = orders[i].descending;
  return {};
}

Result<> set_new_view_options(schema::Table& view, cql::Properties properties, bool has_totals) {
  const bool outlives_rows = TRY(boolean_property(properties, kOutlivesOption)).value_or(false);
  if (outlives_rows && !has_totals) return invalid("{} is for a view with GROUP BY", kOutlivesOption);
  view.view.value().outlives_rows = outlives_rows;
  properties.erase(std::string(kOutlivesOption));
  TRY(set_view_options(view.options, properties));
  if (view.options.default_time_to_live == 0) return {};
  return invalid(
      "Cannot set default_time_to_live for a materialized view. Its rows expire with their source");
}

/// The order in which Cassandra describes them.
std::vector<cql::Selector> selectors_in_view_order(const schema::Table& view) {
  std::vector<cql::Selector> selectors;
  for (const schema::Column& column : view.columns) {
    if (!view.hides(column)) selectors.push_back({column_named(column.name)});
  }
  return selectors;
}

void add_to_keyspace(schema::Keyspace& keyspace, schema::Table view, const ViewPlan& plan, Draft& draft) {
  for (const ViewPlan::Source& source : plan.sources) {
    schema::Table table = *source.table;
    table.dependent_views.push_back(view.name);
    view.view.value().sources.push_back(table.name);
    set_table(keyspace, std::move(table));
  }
  set_table(keyspace,
            schema::make_ledger(keyspace.name, view.name, draft.new_table_id(), draft.new_generation()));
  set_table(keyspace, std::move(view));
}

}  // namespace

Result<Outcome> run(const cql::CreateView& statement, Draft& draft) {
  const cql::CreateTable& shape = statement.shape;
  const std::string& name = shape.table.name;
  schema::Keyspace keyspace = *TRY(draft.existing_keyspace(shape.table));
  TRY(check_table_name(keyspace.name, name));
  if (const schema::TablePtr existing = draft.schema().find_table(keyspace.name, name)) {
    if (!existing->view)
      return invalid("Cannot create materialized view '{}' - a table with the same name already exists",
                     name);
    if (shape.if_not_exists) return Outcome();
    return already_exists(*existing);
  }
  cql::ViewQuery query = TRY(canonical_query(statement.query, keyspace));
  const ViewPlan plan = TRY(ViewPlan::make(query, draft.schema(), keyspace));
  TRY(check_sources(query, plan, name));

  schema::Table view{.keyspace = keyspace.name,
                     .name = name,
                     .id = draft.new_table_id(),
                     .generation = draft.new_generation()};
  schema::ViewDefinition& definition = view.view.emplace();
  const cql::PrimaryKey& primary_key = shape.primary_key.value();
  NameList key = primary_key.partition;
  key.insert(key.end(), primary_key.clustering.begin(), primary_key.clustering.end());
  TRY(add_view_columns(view, plan, key, primary_key.partition.size()));
  TRY(plan.has_totals ? check_groups(query, plan, key) : check_has_source_key(plan, key, name));

  const std::optional<std::string> own_form = find_own_form(query, plan, key);
  definition.is_portable = !own_form;
  if (own_form) draft.warn(fmt::format("Apache Cassandra cannot keep this view, since it {}", *own_form));
  if (!own_form && !query.selectors.empty()) query.selectors = selectors_in_view_order(view);
  definition.query = cql::to_cql(query, "");
  TRY(set_view_order(view, shape.clustering_order));
  TRY(set_new_view_options(view, shape.properties, plan.has_totals));

  add_to_keyspace(keyspace, std::move(view), plan, draft);
  Draft::Change change{Draft::Change::Kind::kCreated, Draft::Change::Target::kTable, keyspace.name, name};
  return draft.put(std::move(keyspace), std::move(change));
}

}  // namespace sibila::query::ddl
