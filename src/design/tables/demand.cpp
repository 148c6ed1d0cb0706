#include "design/tables/demand.h"

#include "design/model/lists.h"

namespace sibila::design {
namespace {

Terms grain(const Query& query) {
  Terms terms = known_terms(query);
  add_each_once(terms, query.groups);
  return terms;
}

}  // namespace

Terms known_terms(const Query& query) {
  return mapped(query.equalities, &Equality::attribute);
}

bool identifies_row(const RowSet& rows, const Terms& terms) {
  return std::ranges::any_of(
      rows.root->uniques, [&](const Names& unique) { return has_all(terms, rows.root->terms("", unique)); });
}

std::vector<Ordering> needed_order(const Query& query) {
  Terms settled = known_terms(query);
  std::vector<Ordering> order;
  for (const Term& term : query.range) {
    const Sort* sort = find_by(query.order, term, &Sort::term);
    order.push_back({term, sort ? std::optional(sort->is_descending) : std::nullopt});
    settled.push_back(term);
  }
  for (const Sort& sort : query.order) {
    if (!query.is_grouped && identifies_row(query.rows, settled)) break;
    if (add_once(settled, sort.term)) order.push_back({sort.term, sort.is_descending});
  }
  return order;
}

bool follows_from(const Term& term, const Terms& known) {
  if (has(known, term)) return true;
  return term.op != Op::kColumn &&
         std::ranges::all_of(term.of, [&](const Term& operand) { return follows_from(operand, known); });
}

bool has_same_rows(const Query& a, const Query& b) {
  if (a.rows.root != b.rows.root || a.is_grouped != b.is_grouped) return false;
  return same_items(a.rows.conditions, b.rows.conditions) &&
         (!a.is_grouped || same_items(grain(a), grain(b)));
}

std::optional<Direction> direction_for(const Query& query, const Table& table) {
  const Terms known = known_terms(query);
  const auto is_known = [&](const Term& term) { return follows_from(term, known); };
  if (table.location.empty() != known.empty() || !std::ranges::all_of(table.location, is_known))
    return std::nullopt;
  if (!query.location.empty() && !same_items(query.location, table.location)) return std::nullopt;

  // A query that names more than the partition must not pay for that by searching every bucket.
  const Terms further = without(known, table.location);
  const bool must_search =
      (table.bucket && !is_known(*table.bucket)) || (table.shard && !is_known(*table.shard));
  if (!further.empty() && must_search && query.location.empty()) return std::nullopt;

  const std::vector<Column> clustering = table.with_role(Role::kClustering);
  const std::vector<Ordering> order = needed_order(query);
  if (further.size() + order.size() > clustering.size()) return std::nullopt;
  for (std::size_t i = 0; i < further.size(); ++i) {
    if (!has(further, clustering[i].term)) return std::nullopt;
  }
  std::optional<Direction> direction;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Column& column = clustering[further.size() + i];
    if (column.term != order[i].term) return std::nullopt;
    if (!order[i].is_descending) continue;
    const Direction own =
        *order[i].is_descending == column.is_descending ? Direction::kForward : Direction::kBackward;
    if (direction.value_or(own) != own) return std::nullopt;
    direction = own;
  }
  return direction.value_or(Direction::kForward);
}

bool needs_directory(const Query& query, const Table& table) {
  if (!table.bucket || follows_from(*table.bucket, known_terms(query))) return false;
  return query.bounds.size() < 2 || query.range[0] != table.bucket->of[0];
}

}  // namespace sibila::design
