#include "query/view/portability.h"

#include <algorithm>
#include <set>

#include "cql/print_view.h"
#include "query/functions/own.h"

namespace sibila::query {
namespace {

bool calls_own_function(const cql::Term& term) {
  return (term.kind == cql::Term::Kind::kCall && functions::is_own_function(term.text)) ||
         std::ranges::any_of(term.parts, calls_own_function);
}

/// Cassandra compares only the columns of the table's key. It takes IS NOT NULL of any column, but ignores it
/// outside the view's key. The columns that it tests are added to `tested`.
bool is_portable_test(const cql::ViewCondition& test, const schema::Table& table,
                      std::span<const std::string> key, std::set<std::string>& tested) {
  const cql::Operator op = test.comparison.op;
  if (test.kind != cql::ViewCondition::Kind::kComparison || op == cql::Operator::kNotEq ||
      op == cql::Operator::kLike || std::ranges::any_of(test.comparison.terms, calls_own_function))
    return false;
  const bool is_tuple = test.subject.kind == cql::Term::Kind::kTuple;
  for (const cql::Term& subject : is_tuple ? std::span(test.subject.parts) : std::span(&test.subject, 1)) {
    if (subject.kind != cql::Term::Kind::kColumn) return false;
    const schema::Column& column = *table.find_column(subject.text);
    if (is_tuple && column.kind != schema::ColumnKind::kClustering) return false;
    if (op == cql::Operator::kIsNotNull ? std::ranges::count(key, column.name) == 0 : !column.is_key())
      return false;
    tested.insert(column.name);
  }
  return true;
}

}  // namespace

std::optional<std::string> find_own_form(const cql::ViewQuery& query, const ViewPlan& plan,
                                         std::span<const std::string> key) {
  if (plan.has_totals) return "has totals";
  if (query.sources.size() > 1) return "has a join";
  if (query.sources.front().alias) return "gives its table an alias";
  for (const cql::Selector& selector : query.selectors) {
    if (selector.alias) return "computes or renames " + *selector.alias;
  }
  const schema::Table& table = *plan.sources.front().table;
  const auto is_regular = [&](const std::string& name) { return !table.find_column(name)->is_key(); };
  if (std::ranges::count_if(key, is_regular) > 1)
    return "has several columns in its key that its table's lacks";

  std::set<std::string> tested;
  if (query.where) {
    const bool is_list = query.where->kind == cql::ViewCondition::Kind::kAnd;
    for (const cql::ViewCondition& test :
         is_list ? std::span(query.where->parts) : std::span(&*query.where, 1)) {
      if (!is_portable_test(test, table, key, tested)) return "has the condition " + cql::to_cql(test);
    }
  }
  for (const std::string& name : key) {
    if (!tested.contains(name)) return "does not say WHERE " + name + " IS NOT NULL";
  }
  return std::nullopt;
}

}  // namespace sibila::query
