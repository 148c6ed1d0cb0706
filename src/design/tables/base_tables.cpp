#include "design/tables/base_tables.h"

#include "design/model/lists.h"
#include "design/tables/demand.h"
#include "design/tables/spread.h"

namespace sibila::design {
namespace {

Table base_table(const SourceTable& source) {
  Table base{.kind = Table::Kind::kBase,
             .name = source.base_name,
             .rows = {.root = &source},
             .ttl = source.keep_seconds,
             .location = source.terms("", source.key)};
  for (const Term& term : base.location) base.columns.push_back({term.text, term, Role::kPartition});
  Names values = without(source.column_names(), source.key);
  // An update must expire with its row, and so must know when that is.
  const auto may_update = [&](const std::string& name) { return source.may_update(name); };
  if (base.ttl > 0 && std::ranges::any_of(values, may_update)) values.push_back(source.expiry_column);
  for (const std::string& name : values) base.columns.push_back({name, source.term("", name)});
  spread(base, std::nullopt, std::nullopt, {});
  return base;
}

}  // namespace

std::vector<Table> base_tables(const SourceTables& sources) {
  std::vector<Table> bases;
  for (const SourceTable& source : sources) {
    if (!source.key.empty()) bases.push_back(base_table(source));
  }
  return bases;
}

bool is_served_by_base(const Query& query) {
  RowSet rows = query.rows;
  const Terms key = rows.root->terms("", rows.root->key);
  Terms needed = mapped(query.outputs, &NamedTerm::term);
  add_each_once(needed, mapped(query.order, &Sort::term));
  rows.keep_joins_for(needed);
  return !query.is_grouped && rows.joins.empty() && rows.conditions.empty() && query.range.empty() &&
         same_items(known_terms(query), key);
}

}  // namespace sibila::design
