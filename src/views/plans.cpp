#include "views/plans.h"

#include "base/log.h"
#include "cql/parser.h"
#include "schema/ledger.h"

namespace sibila::views {
namespace {

std::vector<bool> tested_inputs(const KeptView& view) {
  const query::ViewPlan& plan = view.plan;
  std::vector<const query::Expression*> tests;
  if (plan.filter) plan.filter->list_subjects(tests);
  for (const query::ViewPlan::Source& source : plan.sources) {
    for (const query::Expression& part : source.key) tests.push_back(&part);
  }
  for (std::size_t i = 0; i < plan.outputs.size(); ++i) {
    const query::Expression& value = plan.outputs[i].value;
    if (plan.has_totals || view.columns[i]->is_key() || plan.input_of(value) == nullptr)
      tests.push_back(&value);
  }
  std::vector<bool> is_tested(plan.inputs.size());
  for (const query::Expression* test : tests) {
    for (const schema::Column* input : test->columns()) is_tested[input->id] = true;
  }
  return is_tested;
}

Result<KeptView> plan_view(const schema::TablePtr& table, const schema::Schema& schema,
                           const schema::Keyspace& keyspace) {
  const cql::ViewQuery query = TRY(cql::parse_view_query(table->view.value().query));
  KeptView view{table, keyspace.tables.at(schema::ledger_name(table->name)),
                TRY(query::ViewPlan::make(query, schema, keyspace))};
  view.key_outputs.resize(table->partition_key_size + table->clustering_size);
  if (view.plan.outputs.size() + 1 != table->columns.size())
    return invalid("It has other columns than its query");
  for (const query::ViewPlan::Output& output : view.plan.outputs) {
    const schema::Column* column = table->find_column(output.name);
    if (column == nullptr || table->hides(*column) || *column->type != *output.type)
      return invalid("Its column {} is not as its query makes it", output.name);
    if (column->is_key())
      view.key_outputs[static_cast<std::size_t>(column - table->columns.data())] = view.columns.size();
    view.columns.push_back(column);
  }
  view.is_tested = tested_inputs(view);
  return view;
}

}  // namespace

Plans::Plans(schema::SchemaPtr version) : schema(std::move(version)) {
  for (const auto& [keyspace_name, keyspace] : schema->keyspaces) {
    for (const auto& [name, table] : keyspace->tables) {
      if (table->view) add(table, *keyspace);
    }
  }
}

void Plans::add(const schema::TablePtr& view, const schema::Keyspace& keyspace) {
  Result<KeptView> planned = plan_view(view, *schema, keyspace);
  if (!planned) {
    const Error refusal =
        invalid("The view {}.{} cannot be kept. {}", keyspace.name, view->name, planned.error().message)
            .error();
    log::error("{}", refusal.message);
    refusals_.emplace(view->generation, refusal);
    return;
  }
  const KeptView& kept = views_.emplace_back(*std::move(planned));
  by_generation_[kept.table->generation] = &kept;
  by_generation_[kept.ledger->generation] = &kept;
  for (const query::ViewPlan::Source& source : kept.plan.sources) {
    std::vector<const KeptView*>& readers = by_source_[source.table->generation];
    if (std::ranges::count(readers, &kept) == 0) readers.push_back(&kept);
  }
}

std::span<const KeptView* const> Plans::reading(schema::Generation table) const {
  const auto found = by_source_.find(table);
  return found == by_source_.end() ? std::span<const KeptView* const>() : found->second;
}

const KeptView* Plans::find(schema::Generation view) const {
  const auto found = by_generation_.find(view);
  return found == by_generation_.end() ? nullptr : found->second;
}

Result<> Plans::check_kept(schema::Generation view) const {
  const auto found = refusals_.find(view);
  if (found == refusals_.end()) return {};
  return std::unexpected(found->second);
}

const schema::Table* Plans::noted_table(schema::Generation generation) const {
  if (const KeptView* view = find(generation)) return view->ledger.get();
  for (const KeptView* view : reading(generation)) {
    for (const query::ViewPlan::Source& source : view->plan.sources) {
      if (source.table->generation == generation) return source.table.get();
    }
  }
  return nullptr;
}

bool Plans::keeps_inline(schema::Generation table) const {
  return std::ranges::all_of(reading(table), &KeptView::is_simple);
}

PlansPtr PlanCache::of(const schema::SchemaPtr& schema) {
  if (PlansPtr known = latest_.load(); known && known->schema->version == schema->version) return known;
  PlansPtr made = std::make_shared<const Plans>(schema);
  latest_.store(made);
  return made;
}

}  // namespace sibila::views
