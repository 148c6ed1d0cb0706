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

Query& Supports::query_for(const SourceTable& source, const Terms& by) {
  for (Query& query : queries_) {
    if (query.rows.root == &source && same_items(known_terms(query), by)) return query;
  }
  Query& query =
      queries_.emplace_back(Query{.name = source.name + "_by_" + join(mapped(by, &Term::text), "_"),
                                  .place = source.place,
                                  .is_support = true,
                                  .rows = {.root = &source}});
  for (const Term& column : by) {
    query.equalities.push_back({column});
    query.rows.require(column);
  }
  return query;
}

Reading Supports::reading(const SourceTable& source, const Names& by, const Terms& values,
                          const Names& columns) {
  Query& query = query_for(source, source.terms("", by));
  Query asked = query;
  asked.outputs.clear();
  for (const std::string& name : columns) {
    asked.outputs.push_back({name, source.term("", name)});
    if (find_by(query.outputs, name, &NamedTerm::name)) continue;
    query.outputs.push_back(asked.outputs.back());
    has_grown_ = true;
  }
  if (has_grown_) return {};
  for (Equality& equality : asked.equalities)
    equality.value = values[std::ranges::find(by, equality.attribute.text) - by.begin()];
  return plan_reading(asked, *table_serving(*tables_, query));
}

}  // namespace sibila::design
