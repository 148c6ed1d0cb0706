#pragma once

#include <deque>
#include <unordered_map>

#include "base/published.h"
#include "query/view/view_plan.h"

namespace sibila::views {

/// All that keeping one view needs to know of the schema.
struct KeptView {
  const schema::Table& first_table() const { return *plan.sources.front().table; }
  bool outlives_rows() const { return table->view.value().outlives_rows; }
  /// Whether each of its rows comes from one row alone.
  bool is_simple() const { return plan.sources.size() == 1 && !plan.has_totals; }

  schema::TablePtr table;
  schema::TablePtr ledger;
  query::ViewPlan plan;
  /// The view's column for each output.
  std::vector<const schema::Column*> columns;
  /// The outputs that make its primary key, in order.
  std::vector<std::size_t> key_outputs;
  /// For each input: whether anything depends on it, other than its own copy outside the key.
  std::vector<bool> is_tested;
};

/// The views of one version of the schema. Immutable.
class Plans {
 public:
  explicit Plans(schema::SchemaPtr version);
  Plans(const Plans&) = delete;
  Plans& operator=(const Plans&) = delete;

  const std::deque<KeptView>& all() const { return views_; }
  /// The views whose queries read that table.
  std::span<const KeptView* const> reading(schema::Generation table) const;
  /// By its own generation or its ledger's. Null if there is none.
  const KeptView* find(schema::Generation view) const;
  /// Fails for a view whose query no longer binds, so that nobody reads its stale rows.
  Result<> check_kept(schema::Generation view) const;
  /// The table of that generation, if it is a ledger or has views. Otherwise null.
  const schema::Table* noted_table(schema::Generation generation) const;
  /// Whether a node that serves alone keeps all the table's views in the batch that writes one of its rows.
  bool keeps_inline(schema::Generation table) const;

  const schema::SchemaPtr schema;

 private:
  void add(const schema::TablePtr& view, const schema::Keyspace& keyspace);

  std::deque<KeptView> views_;
  std::unordered_map<schema::Generation, std::vector<const KeptView*>> by_source_;
  std::unordered_map<schema::Generation, const KeptView*> by_generation_;
  std::unordered_map<schema::Generation, Error> refusals_;
};
using PlansPtr = std::shared_ptr<const Plans>;

/// Safe to share between threads.
class PlanCache {
 public:
  PlansPtr of(const schema::SchemaPtr& schema);

 private:
  Published<Plans> latest_;
};

}  // namespace sibila::views
