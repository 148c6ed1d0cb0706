#include "design/tables/placement.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/tables/base_tables.h"
#include "design/tables/demand.h"
#include "design/tables/layout.h"

namespace sibila::design {
namespace {

struct Draft {
  Table table;
  const Query* leader;
};

/// A conditional write must name a row by the relational key, and no other plan may write to that row.
bool can_be_home(const Table& table) {
  const Terms key = table.rows.root->terms("", table.rows.root->key);
  return table.rows.joins.empty() && std::ranges::all_of(table.key(), [&](const Column& column) {
           return follows_from(column.term, key);
         });
}

/// Makes the table serve `query` too, if one key can: the key that it has, or else one that `query` leads.
bool share(Draft& draft, const Query& query, const Limits& limits) {
  const Table& table = draft.table;
  if (!has_same_rows(query, *table.queries.front())) return false;
  if (query.duty == Query::Duty::kClaims || table.has_duty(Query::Duty::kClaims)) return false;
  const auto is_known = [&](const Term& term) { return follows_from(term, known_terms(query)); };
  const auto disagrees = [&](const Query* other) {
    return (other->bucket && query.bucket && other->bucket != query.bucket) ||
           (other->bucket_column && query.bucket_column && other->bucket_column != query.bucket_column);
  };
  if (!std::ranges::all_of(table.location, is_known) || std::ranges::any_of(table.queries, disagrees))
    return false;
  std::vector<const Query*> queries = table.queries;
  queries.push_back(&query);
  // The write plan's reads must not change the key that the user's queries have earned.
  const bool keeps_key = query.is_support && !table.queries.front()->is_support;
  for (const Query* leader : {draft.leader, &query}) {
    Table shared = lay_out(queries, *leader, limits);
    const bool serves_all = std::ranges::all_of(
        queries, [&](const Query* one) { return direction_for(*one, shared).has_value(); });
    const bool has_same_key = mapped(shared.key(), &Column::term) == mapped(table.key(), &Column::term);
    if (!serves_all || shared.is_too_large || (keeps_key && !has_same_key)) continue;
    if (shared.has_duty(Query::Duty::kHome) && !can_be_home(shared)) continue;
    // A write must find a row even if what it refers to is gone, and a view's join would hide that one.
    if (query.is_support && shared.is_view() && !shared.rows.joins.empty()) continue;
    draft = {std::move(shared), leader};
    return true;
  }
  return false;
}

}  // namespace

std::vector<Table> place(std::vector<Table> bases, std::vector<const Query*> queries, const Limits& limits) {
  for (Table& base : bases) {
    std::ranges::copy_if(queries, std::back_inserter(base.queries), [&](const Query* query) {
      return query->rows.root == base.rows.root && is_served_by_base(*query);
    });
    queries = without(queries, base.queries);
  }
  // A query that names fewer values sets the partition, and those that name more may then go inside it.
  // Names settle the rest, so that no table depends on the order of the input.
  std::vector<const Query*> in_turn = queries;
  std::ranges::stable_sort(in_turn, {}, [](const Query* query) {
    return std::tuple(query->is_support,
                      query->location.empty() ? query->equalities.size() : query->location.size(),
                      query->is_subquery, to_lower(query->name), std::string_view(query->name));
  });
  std::vector<Draft> drafts;
  for (const Query* query : in_turn) {
    if (std::ranges::none_of(drafts, [&](Draft& draft) { return share(draft, *query, limits); }))
      drafts.push_back({lay_out({query}, *query, limits), query});
  }
  Names names = mapped(bases, &Table::name);
  for (Draft& draft : drafts)
    draft.table.name = names.emplace_back(table_name(draft.table.queries.front()->name, names));
  for (const Draft& draft : drafts) {
    const Table& table = draft.table;
    if (table.directory)
      table.directory->name = names.emplace_back(table_name(table.name.substr(0, 40) + "_buckets", names));
  }
  std::vector<Table> tables = std::move(bases);
  for (const Query* query : queries) {
    if (const Draft* draft =
            find_by(drafts, query, [](const Draft& one) { return one.table.queries.front(); }))
      tables.push_back(draft->table);
  }
  return tables;
}

const Table* table_serving(const std::vector<Table>& tables, const Query& query) {
  const auto found =
      std::ranges::find_if(tables, [&](const Table& table) { return has(table.queries, &query); });
  return found == tables.end() ? nullptr : &*found;
}

}  // namespace sibila::design
