#include "design/writes/supports.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/tables/demand.h"
#include "design/tables/placement.h"
#include "design/tables/reading.h"

namespace sibila::design {

void Supports::start_round(const std::vector<Table>& tables) {
  tables_ = &tables;
  has_grown_ = false;
}

Query& Supports::query_for(const SourceTable& source, const Names& by, bool is_of_claims) {
  using enum Query::Duty;
  const Terms columns = source.terms("", by);
  const bool is_home = has(homed_, &source) && same_items(by, source.key);
  const Query::Duty duty = is_of_claims && !has_views_ ? kClaims : is_home ? kHome : kNone;
  for (Query& query : queries_) {
    if (query.rows.root == &source && query.duty == duty && same_items(known_terms(query), columns))
      return query;
  }
  Query& query =
      queries_.emplace_back(Query{.name = duty == kClaims ? source.name + "_" + join(by, "_") + "_claims"
                                                          : source.name + "_by_" + join(by, "_"),
                                  .place = source.place,
                                  .is_support = true,
                                  .duty = duty,
                                  .wants_view = has_views_,
                                  .rows = {.root = &source}});
  for (const Term& column : columns) {
    query.equalities.push_back({column});
    query.rows.require(column);
  }
  return query;
}

void Supports::require(Query& query, const Names& columns) {
  for (const std::string& name : columns) {
    if (find_by(query.outputs, name, &NamedTerm::name)) continue;
    query.outputs.push_back({name, query.rows.root->term("", name)});
    has_grown_ = true;
  }
}

Reading Supports::read(Query& query, const Names& by, const Terms& values, const Names& columns,
                       const std::optional<Term>& limit) {
  require(query, columns);
  if (has_grown_) return {};
  Query asked = query;
  asked.limit = limit;
  asked.outputs = mapped(
      columns, [&](const std::string& name) { return *find_by(query.outputs, name, &NamedTerm::name); });
  for (Equality& equality : asked.equalities)
    equality.value = values[std::ranges::find(by, equality.attribute.text) - by.begin()];
  return plan_reading(asked, *table_serving(*tables_, query));
}

Reading Supports::reading(const SourceTable& source, const Names& by, const Terms& values,
                          const Names& columns, const std::optional<Term>& limit) {
  return read(query_for(source, by, false), by, values, columns, limit);
}

Reading Supports::claim_reading(const SourceTable& source, const Names& unique, const Terms& values) {
  return read(query_for(source, unique, true), unique, values, source.key,
              has_views_ ? std::optional(constant("1", "int")) : std::nullopt);
}

const Table* Supports::home(const SourceTable& source, const Names& columns) {
  Query& query = query_for(source, source.key, false);
  require(query, source.key);
  require(query, columns);
  return table_serving(*tables_, query);
}

const Table* Supports::claims(const SourceTable& source, const Names& unique) {
  Query& query = query_for(source, unique, true);
  require(query, source.key);
  return table_serving(*tables_, query);
}

}  // namespace sibila::design
