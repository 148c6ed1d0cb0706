#include "query/write/write.h"

#include <algorithm>
#include <set>

#include "query/names.h"

namespace sibila::query {
namespace {

cql::Relation equality(const std::string& column, const cql::Term& value) {
  return {.columns = {column}, .comparison = {.terms = {value}}};
}

}  // namespace

Result<std::optional<Expression>> bind_timestamp(const cql::Using& options, Binder& binder) {
  if (!options.timestamp) return std::nullopt;
  return TRY(binder.term(*options.timestamp, {"[timestamp]", types::native(types::TypeKind::kBigint)}));
}

Result<Binder> WritePlan::begin(Verb verb, const cql::Write& statement, const Planning& planning) {
  verb_ = verb;
  const schema::TablePtr table = TRY(find_table(planning.schema, statement.table, planning.keyspace));
  const bool is_operation = verb == Verb::kInsert && table->system_rules.takes_inserts;
  if (!is_operation &&
      planning.schema.find_keyspace(table->keyspace)->kind != schema::Keyspace::Kind::kUser) {
    return fail(ErrorCode::kUnauthorized, "{} keyspace is not user-modifiable.", table->keyspace);
  }
  if (table->view) return invalid("Cannot directly modify a materialized view");
  tables = {table};
  Binder binder(planning.schema, table, planning.markers, planning.context());
  timestamp_ = TRY(bind_timestamp(statement.options, binder));
  if (const auto& ttl = statement.options.ttl) {
    ttl_ = TRY(binder.term(*ttl, {"[ttl]", types::native(types::TypeKind::kInt)}));
  }
  if (statement.if_exists) expectation_ = BoundWrite::Expectation::kExists;
  if (statement.if_not_exists) expectation_ = BoundWrite::Expectation::kAbsent;
  if (timestamp_ && (is_conditional() || !statement.conditions.empty())) {
    return invalid("Cannot provide custom timestamp for conditional updates");
  }
  for (const cql::Condition& condition : statement.conditions) {
    conditions_.push_back(TRY(Condition::bind(condition, binder)));
  }
  if (table->has_counters()) {
    if (verb == Verb::kInsert)
      return invalid("INSERT statements are not allowed on counter tables, use UPDATE instead");
    if (is_conditional()) return invalid("Conditional updates are not supported on counter tables");
    if (timestamp_) return invalid("Cannot provide custom timestamp for counter updates");
    if (ttl_) return invalid("Cannot provide custom TTL for counter updates");
  }
  return binder;
}

Result<WritePlan::Ptr> WritePlan::make(const cql::Insert& statement, const Planning& planning) {
  auto plan = std::make_shared<WritePlan>();
  Binder binder = TRY(plan->begin(Verb::kInsert, statement, planning));
  if (!statement.json) {
    TRY(plan->bind_insert(statement, binder));
    return plan;
  }
  plan->json_ = TRY(binder.term(*statement.json, {"[json]", types::native(types::TypeKind::kText)}));
  plan->default_unset_ = statement.default_unset;
  const cql::Parsed document{.markers =
                                 std::vector<std::optional<std::string>>(binder.table()->columns.size())};
  Markers columns(document);
  Binder column_binder(planning.schema, binder.table(), columns, planning.context());
  TRY(plan->bind_json(column_binder));
  return plan;
}

Result<> WritePlan::bind_insert(const cql::Insert& statement, Binder& binder) {
  if (statement.columns.size() != statement.values.size()) return invalid("Unmatched column names/values");
  if (std::set(statement.columns.begin(), statement.columns.end()).size() != statement.columns.size()) {
    return invalid("The column names contains duplicates");
  }
  std::vector<cql::Relation> key;
  for (std::size_t i = 0; i < statement.columns.size(); ++i) {
    const schema::Column* column = TRY(find_column(*binder.table(), statement.columns[i]));
    if (column->is_key()) {
      key.push_back(equality(column->name, statement.values[i]));
    } else {
      operations_.push_back(
          {.column = column, .value = TRY(binder.term(statement.values[i], receiver_of(*column)))});
    }
  }
  return bind_where(key, binder);
}

Result<> WritePlan::bind_json(Binder& binder) {
  cql::Insert spelled_out;
  for (const schema::Column& column : binder.table()->columns) {
    spelled_out.values.push_back({.kind = cql::Term::Kind::kMarker, .marker = spelled_out.columns.size()});
    spelled_out.columns.push_back(column.name);
  }
  TRY(bind_insert(spelled_out, binder));
  partition_key_markers.clear();
  return {};
}

Result<WritePlan::Ptr> WritePlan::make(const cql::Update& statement, const Planning& planning) {
  TRY(check_assignments(statement.assignments));
  auto plan = std::make_shared<WritePlan>();
  Binder binder = TRY(plan->begin(Verb::kUpdate, statement, planning));
  for (const cql::Assignment& assignment : statement.assignments) {
    plan->operations_.push_back(TRY(bind_assignment(assignment, binder, plan->is_conditional())));
  }
  TRY(plan->bind_where(statement.where, binder));
  return plan;
}

Result<WritePlan::Ptr> WritePlan::make(const cql::Delete& statement, const Planning& planning) {
  auto plan = std::make_shared<WritePlan>();
  Binder binder = TRY(plan->begin(Verb::kDelete, statement, planning));
  for (const cql::Target& target : statement.targets)
    plan->operations_.push_back(TRY(bind_deletion(target, binder)));
  TRY(plan->bind_where(statement.where, binder));
  if (plan->where_.names_rows() || plan->only_statics_) return plan;
  const bool deletes_regular =
      statement.targets.empty() || std::ranges::any_of(plan->operations_, [](const Operation& one) {
        return one.column->kind == schema::ColumnKind::kRegular;
      });
  if (plan->is_conditional()) {
    return invalid(
        "DELETE statements must restrict all PRIMARY KEY columns with equality relations in order to {}",
        deletes_regular ? "delete non static columns" : "use IF condition on non static columns");
  }
  return plan;
}

bool WritePlan::touches(schema::ColumnKind kind) const {
  return std::ranges::any_of(operations_,
                             [kind](const Operation& one) { return one.column->kind == kind; }) ||
         std::ranges::any_of(conditions_, [kind](const Condition& one) { return one.column().kind == kind; });
}

Result<> WritePlan::bind_where(std::span<const cql::Relation> relations, Binder& binder) {
  only_statics_ = !operations_.empty() && !touches(schema::ColumnKind::kRegular);
  if (verb_ == Verb::kInsert && only_statics_) {
    only_statics_ = std::ranges::none_of(relations, [&](const cql::Relation& relation) {
      return binder.table()->find_column(relation.columns[0])->kind == schema::ColumnKind::kClustering;
    });
  }
  where_ = TRY(Where::bind(relations, binder, {.verb = verb_, .only_statics = only_statics_}));
  partition_key_markers = where_.partition_key_markers();
  return is_conditional() ? check_names_one_row() : Result<>();
}

Result<> WritePlan::check_names_one_row() const {
  const char* noun = verb_ == Verb::kDelete ? "deletions" : "updates";
  if (where_.has_partition_in())
    return invalid("IN on the partition key is not supported with conditional {}", noun);
  if (where_.has_clustering_in()) {
    return invalid("IN on the clustering key columns is not supported with conditional {}", noun);
  }
  return {};
}

}  // namespace sibila::query
