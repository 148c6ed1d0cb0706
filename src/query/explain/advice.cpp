#include "query/explain/advice.h"

#include <algorithm>

#include "base/text.h"
#include "cql/identifier.h"
#include "cql/parser.h"
#include "cql/print.h"
#include "query/ddl/ddl.h"
#include "query/names.h"
#include "query/select/select.h"

namespace sibila::query {
namespace {

using cql::Operator;
using RelationKind = cql::Relation::Kind;
using Names = std::vector<std::string>;

bool is_among(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string spelled(Names names) {
  for (std::string& name : names) name = cql::quote_if_needed(name);
  return join(names);
}

bool names_column(const cql::Term& term, std::string_view name) {
  return (term.kind == cql::Term::Kind::kColumn && term.text == name) ||
         std::ranges::any_of(term.parts, [&](const cql::Term& part) { return names_column(part, name); });
}

/// Whether the planner takes the query once that statement has run.
bool is_served_after(const std::string& create, const cql::Select& query, const Planning& planning) {
  const Result<cql::Parsed> parsed = cql::parse(create);
  if (!parsed) return false;
  const Result<ddl::Outcome> made = ddl::apply(parsed->statement, planning.schema, "", planning.environment);
  Markers markers = planning.markers;
  return made && made->schema &&
         SelectPlan::make(query, {planning.environment, *made->schema, planning.keyspace, markers});
}

/// An index is better than a copy where the query names its partition, so that one set of replicas answers;
/// and where it looks for an element of a collection, which no view can have in its key.
std::optional<std::string> advise_index(cql::Select select, const schema::Table& table,
                                        const Planning& planning) {
  select.allow_filtering = false;
  const auto is_given = [&](const schema::Column& column) {
    return std::ranges::any_of(select.where, [&](const cql::Relation& relation) {
      return relation.columns[0] == column.name && relation.comparison.op == Operator::kEq;
    });
  };
  const bool names_partition = std::ranges::all_of(table.partition_key(), is_given);
  for (const cql::Relation& relation : select.where) {
    const schema::Column& column = *table.find_column(relation.columns[0]);
    if (column.is_key() || !(names_partition || column.type->is_multi_cell())) continue;
    const std::string name = cql::quote_if_needed(column.name);
    const std::string target = relation.key                                       ? "ENTRIES(" + name + ")"
                               : relation.comparison.op == Operator::kContainsKey ? "KEYS(" + name + ")"
                                                                                  : name;
    const std::string create =
        fmt::format("CREATE INDEX ON {} ({}) USING 'sai';", qualified_name(table), target);
    if (is_served_after(create, select, planning)) return "This index would serve the query:\n" + create;
  }
  return std::nullopt;
}

/// A table or a view for one query: what it compares for equality is the partition key; then come its range
/// and its order, and what is left of the source's key, so that no two rows collide.
class Proposal {
 public:
  Proposal(const cql::Select& select, const schema::Table& source) : source_(source), query_(select) {
    query_.allow_filtering = false;
    query_.where.clear();
    for (const cql::Relation& relation : select.where) place_equality(relation);
    if (partition_.empty()) add_bucket();
    for (const cql::Ordering& ordering : select.order_by)
      add_clustering(ordering.column, ordering.descending);
    for (const cql::Relation& relation : select.where) place_range(relation);
    std::erase_if(query_.order_by, [&](const auto& one) { return is_among(partition_, one.column); });
    for (const schema::Column& column : source.columns) {
      if (column.is_key()) add_clustering(column.name, column.descending);
    }
  }

  /// Nothing if the planner refuses the copy, or the query on it.
  std::optional<std::string> advice(const Planning& planning, bool may_be_view) {
    if (!notes_.empty() && is_served_by_source(planning))
      return "Another table would not help, since this one has the key for it." + changed_query();
    query_.table = {source_.keyspace, table_name(*planning.schema.find_keyspace(source_.keyspace))};
    std::string text;
    // A view has one row for each of its table's, so none for each element of a collection.
    if (may_be_view && derived_.size() == (has_bucket_ ? 1 : 0) &&
        is_served_after(create_view(), query_, planning)) {
      text = "This view would serve the query, and the database would keep it up to date:\n" + create_view();
    } else if (is_served_after(create_table(), query_, planning)) {
      text = "This table would serve the query, if each write goes to it too:\n" + create_table();
    } else {
      return std::nullopt;
    }
    text += changed_query();
    if (has_bucket_) return text;
    return text + "\nIf a partition could pass 100,000 rows or 100 MB, add a bucket to the partition key.";
  }

 private:
  /// Empty if the query needs no change.
  std::string changed_query() const {
    if (notes_.empty()) return "";
    Names relations;
    for (const cql::Relation& relation : query_.where) relations.push_back(cql::to_cql(relation));
    return fmt::format("\nQuery it WHERE {}\n{}", join(relations, " AND "), join(notes_, "\n"));
  }

  /// Whether the key is the source's own, which serves when read forwards or backwards.
  bool is_served_by_source(const Planning& planning) const {
    const auto is_in_partition = [&](const schema::Column& column) {
      return is_among(partition_, column.name);
    };
    if (partition_.size() != source_.partition_key_size ||
        !std::ranges::all_of(source_.partition_key(), is_in_partition) ||
        !std::ranges::equal(clustering_, source_.clustering(), {}, {}, &schema::Column::name))
      return false;
    Markers markers = planning.markers;
    return SelectPlan::make(query_, {planning.environment, planning.schema, planning.keyspace, markers})
        .has_value();
  }

  static bool is_equality(const cql::Relation& relation) {
    const Operator op = relation.comparison.op;
    return op == Operator::kEq || op == Operator::kIn || op == Operator::kContains ||
           op == Operator::kContainsKey;
  }

  void place_equality(const cql::Relation& relation) {
    if (!is_equality(relation) || relation.kind == RelationKind::kTuple) return;
    const schema::Column& column = *source_.find_column(relation.columns[0]);
    const Operator op = relation.comparison.op;
    if (!relation.key && op != Operator::kContains && op != Operator::kContainsKey) {
      partition_.push_back(column.name);
      return query_.where.push_back(relation);
    }
    // A part of a collection becomes a column, with a row for each.
    const std::vector<types::TypePtr>& parts = column.type->parts;
    if (parts.empty()) return query_.where.push_back(relation);
    if (relation.key) add_derived(column.name + "_key", parts.front(), *relation.key);
    const bool is_key = op == Operator::kContainsKey;
    add_derived(column.name + (is_key ? "_key" : "_value"), is_key ? parts.front() : parts.back(),
                relation.comparison.terms[0]);
    notes_.push_back(fmt::format("Write a row for each element of {}.", cql::quote_if_needed(column.name)));
  }

  void place_range(const cql::Relation& relation) {
    const bool is_tuple = relation.kind == RelationKind::kTuple;
    if (is_equality(relation) && !is_tuple) return;
    if (!clustering_.empty() && clustering_[0] != relation.columns[0]) {
      tested_.insert(tested_.end(), relation.columns.begin(), relation.columns.end());
      return notes_.push_back(
          fmt::format("A key has one order, so the application must test {} itself.", cql::to_cql(relation)));
    }
    for (const std::string& name : relation.columns)
      add_clustering(name, source_.find_column(name)->descending);
    query_.where.push_back(relation);
  }

  void add_bucket() {
    has_bucket_ = true;
    add_derived("bucket", types::native(types::TypeKind::kInt), {cql::Term::Kind::kInteger, "0"});
    notes_.push_back(
        fmt::format("No equality leads to a partition, so {} is added. In a small table it is always 0; in a "
                    "large one it is a month or a hash, and each value takes a query.",
                    partition_.back()));
  }

  void add_derived(std::string name, types::TypePtr type, const cql::Term& value) {
    while (source_.find_column(name) != nullptr || is_among(partition_, name)) name += '_';
    partition_.push_back(name);
    query_.where.push_back({.columns = {name}, .comparison = {.terms = {value}}});
    derived_.push_back({std::move(name), std::move(type)});
  }

  void add_clustering(const std::string& name, bool descending) {
    if (is_among(partition_, name) || is_among(clustering_, name)) return;
    clustering_.push_back(name);
    order_.push_back(cql::quote_if_needed(name) + (descending ? " DESC" : " ASC"));
    has_descending_ = has_descending_ || descending;
  }

  std::string table_name(const schema::Keyspace& keyspace) const {
    // The longest that every release of Cassandra takes, less room for a number.
    constexpr std::size_t kLongest = 44;
    std::string base = to_lower(fmt::format("{}_by_{}", source_.name, join(partition_, "_")));
    std::erase_if(base, [](unsigned char c) { return c != '_' && (c >= 0x80 || std::isalnum(c) == 0); });
    base.resize(std::min(base.size(), kLongest));
    std::string name = base;
    for (int number = 2; keyspace.tables.contains(name); ++number) name = fmt::format("{}_{}", base, number);
    return name;
  }

  bool is_needed(const schema::Column& column) const {
    if (source_.hides(column)) return false;
    return query_.selectors.empty() || is_among(tested_, column.name) || is_among(partition_, column.name) ||
           is_among(clustering_, column.name) ||
           std::ranges::any_of(query_.selectors,
                               [&](const cql::Selector& one) { return names_column(one.term, column.name); });
  }

  std::string create_table() const {
    std::string text = fmt::format("CREATE TABLE {}.{} (\n", cql::quote_if_needed(source_.keyspace),
                                   cql::quote_if_needed(query_.table.name));
    const auto declare = [&](const schema::Column& column) {
      const bool is_key = is_among(partition_, column.name) || is_among(clustering_, column.name);
      text += fmt::format("    {} {},\n", cql::quote_if_needed(column.name),
                          types::to_cql(is_key ? *types::freeze(column.type) : *column.type));
    };
    std::ranges::for_each(derived_, declare);
    for (const schema::Column& column : source_.columns) {
      if (is_needed(column)) declare(column);
    }
    return fmt::format("{}    {}\n){};", text, primary_key(),
                       with_clause(source_.options.default_time_to_live));
  }

  /// In Cassandra's form, where that can say it.
  std::string create_view() const {
    Names selectors;
    if (has_bucket_) selectors.push_back("(int)0 AS " + cql::quote_if_needed(derived_.front().name));
    Names conditions;
    for (const schema::Column& column : source_.columns) {
      const std::string name = cql::quote_if_needed(column.name);
      if (is_needed(column)) selectors.push_back(name);
      if (is_among(partition_, column.name) || is_among(clustering_, column.name))
        conditions.push_back(name + " IS NOT NULL");
    }
    return fmt::format("CREATE MATERIALIZED VIEW {}.{} AS\n    SELECT {} FROM {}\n    WHERE {}\n    {}{};",
                       cql::quote_if_needed(source_.keyspace), cql::quote_if_needed(query_.table.name),
                       query_.selectors.empty() && !has_bucket_ ? "*" : join(selectors),
                       qualified_name(source_), join(conditions, " AND "), primary_key(), with_clause(0));
  }

  std::string primary_key() const {
    return fmt::format("PRIMARY KEY (({}){}{})", spelled(partition_), clustering_.empty() ? "" : ", ",
                       spelled(clustering_));
  }

  std::string with_clause(int default_ttl) const {
    Names options;
    if (has_descending_) options.push_back(fmt::format("CLUSTERING ORDER BY ({})", join(order_)));
    if (default_ttl > 0) options.push_back(fmt::format("default_time_to_live = {}", default_ttl));
    return options.empty() ? "" : " WITH " + join(options, " AND ");
  }

  const schema::Table& source_;
  cql::Select query_;
  std::vector<schema::Column> derived_;
  Names partition_;
  Names clustering_;
  Names order_;
  Names tested_;  ///< The columns that the application must filter by.
  bool has_descending_ = false;
  bool has_bucket_ = false;
  Names notes_;
};

}  // namespace

bool is_filtering_refusal(const Error& error) {
  const std::string_view message = error.message;
  return message.starts_with("Cannot execute this query as it might involve data filtering") ||
         message.starts_with("Clustering columns can only be restricted with CONTAINS") ||
         message.starts_with("PRIMARY KEY column \"") || message.starts_with("Clustering column \"");
}

std::optional<std::string> advise(const cql::Select& select, const Planning& planning, Remedies remedies) {
  constexpr std::size_t kMostParts = 32;
  constexpr std::size_t kLongestAdvice = 16'000;
  const Result<schema::TablePtr> table = find_table(planning.schema, select.table, planning.keyspace);
  if (!table || select.where.size() + select.order_by.size() > kMostParts) return std::nullopt;
  if (!select.order_by.empty() && select.order_by.front().nearest_to) return std::nullopt;
  if (planning.schema.find_keyspace((*table)->keyspace)->kind != schema::Keyspace::Kind::kUser)
    return std::nullopt;
  for (const cql::Relation& relation : select.where) {
    if (relation.kind == RelationKind::kToken) return std::nullopt;
    for (const std::string& name : relation.columns) {
      if ((*table)->find_column(name) == nullptr) return std::nullopt;
    }
  }
  const bool takes_any = remedies == Remedies::kAny;
  std::optional<std::string> advice = takes_any ? advise_index(select, **table, planning) : std::nullopt;
  if (!advice) advice = Proposal(select, **table).advice(planning, takes_any);
  return advice && advice->size() <= kLongestAdvice ? std::move(advice) : std::nullopt;
}

Result<PlanPtr> plan_select(const cql::Select& select, const Planning& planning) {
  Result<PlanPtr> plan = SelectPlan::make(select, planning);
  if (plan || !is_filtering_refusal(plan.error())) return plan;
  if (const std::optional<std::string> advice = advise(select, planning, Remedies::kAny))
    plan.error().message += "\n\n" + *advice;
  return plan;
}

}  // namespace sibila::query
