#include "query/explain/explain.h"

#include <algorithm>
#include <set>

#include "base/plural.h"
#include "base/text.h"
#include "cql/identifier.h"
#include "cql/print.h"
#include "protocol/encode_response.h"
#include "query/explain/advice.h"
#include "query/names.h"
#include "query/select/select.h"
#include "ring/consistency.h"
#include "types/literal.h"
#include "types/value.h"

namespace sibila::query {
namespace {

using Owners = std::map<ring::Token, std::vector<std::string>>;

constexpr std::size_t kMostPartitionsShown = 100;

/// The replicas of the tokens from `first` to `last`.
void add_replicas(std::set<std::string>& nodes, const Owners& owners, ring::Token first, ring::Token last) {
  if (owners.empty()) return;
  for (auto range = owners.lower_bound(first);; ++range) {
    const std::vector<std::string>& replicas = (range == owners.end() ? owners.begin() : range)->second;
    nodes.insert(replicas.begin(), replicas.end());
    if (range == owners.end() || range->first >= last) return;
  }
}

std::string node_list(const std::set<std::string>& nodes) {
  return nodes.empty() ? "this node" : join(std::vector(nodes.begin(), nodes.end()));
}

std::string describe_predicate(const model::Predicate& predicate) {
  using Kind = model::Predicate::Kind;
  constexpr std::array kSigns{"=", "<", "<=", ">", ">=", "IN", "CONTAINS", "CONTAINS KEY"};
  const types::Type& type = *predicate.column->type;
  const std::string name = cql::quote_if_needed(predicate.column->name);
  if (predicate.kind == Kind::kEntry) {
    return fmt::format("{}[{}] = {}", name, types::to_literal(*type.parts[0], predicate.values[0]),
                       types::to_literal(*type.parts[1], predicate.values[1]));
  }
  const types::Type& of_value = predicate.kind == Kind::kContains      ? *type.parts.back()
                                : predicate.kind == Kind::kContainsKey ? *type.parts.front()
                                                                       : type;
  std::vector<std::string> values;
  for (const Bytes& value : predicate.values) values.push_back(types::to_literal(of_value, value));
  return fmt::format("{} {} {}", name, kSigns.at(static_cast<std::size_t>(predicate.kind)),
                     predicate.kind == Kind::kIn ? "(" + join(values) + ")" : values[0]);
}

/// Turns each marker that has a valid value into a constant that prints as that value.
void spell_out(cql::Term& term, std::span<const protocol::ColumnSpec> markers,
               std::span<const protocol::BoundValue> values) {
  for (cql::Term& part : term.parts) spell_out(part, markers, values);
  if (term.kind != cql::Term::Kind::kMarker) return;
  const protocol::BoundValue& value = values[term.marker];
  const types::Type& type = *markers[term.marker].type;
  if (value.state == protocol::BoundValue::State::kSet && types::validate(type, value.bytes))
    term = {.kind = cql::Term::Kind::kInteger, .text = types::to_literal(type, value.bytes)};
}

/// The rows of one answer.
class Explanation {
 public:
  void add(std::string_view aspect, std::string_view detail) {
    append_value(rows.data, aspect);
    append_value(rows.data, detail);
    ++rows.count;
  }

  /// Returns the replicas of them all.
  std::set<std::string> add_partitions(const model::Read& read, bool is_search, const Owners& owners) {
    std::set<std::string> all;
    if (const auto* range = std::get_if<model::TokenRange>(&read.partitions)) {
      const bool is_whole = range->first == ring::kMinToken && range->last == ring::kMaxToken;
      add("partitions",
          (is_whole ? std::string("all")
                    : fmt::format("those with tokens from {} to {}", range->first, range->last)) +
              (read.index != nullptr || is_search ? ", through the index" : ", by a scan"));
      add_replicas(all, owners, range->first, range->last);
      return all;
    }
    const auto& keys = std::get<model::PartitionKeys>(read.partitions);
    add("partitions", keys.empty() ? "none" : fmt::format("{}, by key", keys.size()));
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const ring::Token token = ring::token_of(keys[i]);
      std::set<std::string> replicas;
      add_replicas(replicas, owners, token, token);
      if (i < kMostPartitionsShown) {
        add("partition", fmt::format("{} (token {}, on {})", describe_partition(*read.table, keys[i]), token,
                                     node_list(replicas)));
      }
      all.merge(replicas);
    }
    if (keys.size() > kMostPartitionsShown)
      add("partition", fmt::format("and {} more", keys.size() - kMostPartitionsShown));
    return all;
  }

  void add_slices(const model::Read& read, std::span<const cql::Relation> relations) {
    std::vector<std::string> bounds;
    for (const cql::Relation& relation : relations) {
      const schema::Column* column = read.table->find_column(relation.columns[0]);
      if (column->kind == schema::ColumnKind::kClustering &&
          std::ranges::count(read.filter, column, &model::Predicate::column) == 0)
        bounds.push_back(cql::to_cql(relation));
    }
    if (read.slices.empty()) return add("slices", "none");
    add("slices", bounds.empty()
                      ? "the whole partition"
                      : fmt::format("{} in each partition: {}", read.slices.size(), join(bounds, " AND ")));
  }

  /// Returns whether rows are read only to be left out.
  bool add_index_and_filter(const model::Read& read) {
    std::vector<std::string> served;
    std::vector<std::string> tested;
    for (const model::Predicate& predicate : read.filter) {
      const bool is_served = read.index != nullptr && model::serves(*read.index, predicate);
      (is_served ? served : tested).push_back(describe_predicate(predicate));
    }
    add("index", read.index == nullptr ? "none" : read.index->name + ": " + join(served, " AND "));
    add("filter", tested.empty() ? "none" : join(tested, " AND "));
    return !tested.empty();
  }

  protocol::Rows rows;
};

class ExplainPlan final : public Plan {
 public:
  void run(const Request& request, Completion<protocol::Reply> done) const override {
    done(explain(request));
  }

  std::shared_ptr<const SelectPlan> select;
  std::vector<cql::Relation> relations;
  std::vector<protocol::ColumnSpec> marker_specs;
  std::optional<std::string> advice;

 private:
  std::vector<cql::Relation> bound_relations(const Request& request) const {
    std::vector<cql::Relation> bound = relations;
    for (cql::Relation& relation : bound) {
      for (cql::Term& term : relation.comparison.terms) {
        spell_out(term, marker_specs, request.values);
        if (relation.comparison.in_marker && term.kind != cql::Term::Kind::kMarker &&
            term.text.starts_with('['))
          term.text = "(" + term.text.substr(1, term.text.size() - 2) + ")";
      }
    }
    return bound;
  }

  Result<protocol::Reply> explain(const Request& request) const {
    model::Read read{.table = tables[0]};
    TRY(select->where.fill(read, request.scope()));
    const Topology topology = request.environment.topology();
    const schema::KeyspacePtr keyspace =
        request.environment.backend.schema()->find_keyspace(read.table->keyspace);
    const bool is_on_ring = topology.owners && keyspace && keyspace->kind == schema::Keyspace::Kind::kUser;
    Explanation answer{{.columns = columns}};
    answer.add("table", qualified_name(*read.table));
    const std::set<std::string> replicas = answer.add_partitions(
        read, select->nearest.has_value(), is_on_ring ? topology.owners(keyspace->name) : Owners());
    answer.add_slices(read, bound_relations(request));
    answer.add("order", select->nearest ? "the nearest first, by the index " + select->nearest->index->name
                        : !select->result().sort_columns.empty() ? "sorted in memory, so it cannot be paged"
                        : select->result().reversed              ? "the reverse of the table's"
                                                                 : "the table's");
    const bool filters = answer.add_index_and_filter(read);
    answer.add("replicas", is_on_ring && replicas.empty()
                               ? "none"
                               : fmt::format("{} ({}), at {}", node_list(replicas),
                                             count_of(std::max<std::size_t>(replicas.size(), 1), "node"),
                                             ring::name_of(request.options.consistency)));
    // A row for each line, so that every client shows it well.
    for (std::string_view rest = filters && advice ? std::string_view(*advice) : ""; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      answer.add("advice", line);
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    return protocol::Reply{std::move(answer.rows)};
  }
};

}  // namespace

std::string describe_partition(const schema::Table& table, BytesView key) {
  const std::vector<BytesView> values = ring::split_partition_key(key, table.partition_key_size).value();
  std::vector<std::string> parts;
  for (const schema::Column& column : table.partition_key()) {
    parts.push_back(fmt::format("{} = {}", cql::quote_if_needed(column.name),
                                types::to_literal(*column.type, values[column.position])));
  }
  return join(parts, " AND ");
}

Result<PlanPtr> plan_explain(const cql::Explain& statement, const Planning& planning) {
  auto plan = std::make_shared<ExplainPlan>();
  plan->select = std::static_pointer_cast<const SelectPlan>(TRY(plan_select(statement.select, planning)));
  plan->relations = statement.select.where;
  plan->marker_specs = planning.markers.specs;
  if (statement.select.allow_filtering) plan->advice = advise(statement.select, planning, Remedies::kAny);
  plan->tables = plan->select->tables;
  const schema::Table& table = *plan->tables[0];
  const types::TypePtr& text = types::native(types::TypeKind::kText);
  plan->columns = protocol::make_columns(
      {{table.keyspace, table.name, "aspect", text}, {table.keyspace, table.name, "detail", text}});
  return plan;
}

}  // namespace sibila::query
