#include "query/shape.h"

#include <set>

#include "base/overloaded.h"
#include "base/text.h"
#include "cql/identifier.h"
#include "cql/print.h"
#include "query/names.h"

namespace sibila::query {
namespace {

/// With a marker for each constant, literal collection and index.
cql::Term without_values(const cql::Term& term) {
  if (term.kind < cql::Term::Kind::kHint) return {.kind = cql::Term::Kind::kMarker};
  cql::Term blank{.kind = term.kind, .text = term.text, .keyspace = term.keyspace, .type = term.type};
  for (const cql::Term& part : term.parts) blank.parts.push_back(without_values(part));
  return blank;
}

std::string where_shape(std::span<const cql::Relation> relations) {
  const cql::Term marker{.kind = cql::Term::Kind::kMarker};
  std::vector<std::string> parts;
  for (const cql::Relation& relation : relations) {
    parts.push_back(cql::to_cql(
        cql::Relation{relation.kind, relation.columns, marker, {relation.comparison.op, {marker}, true}}));
  }
  return parts.empty() ? "" : " WHERE " + join(parts, " AND ");
}

/// The name that `name_of` gives each item, with commas between.
template <typename Item, typename Name>
std::string listed(const std::vector<Item>& items, Name name_of) {
  std::vector<std::string> names;
  for (const Item& item : items) names.push_back(name_of(item));
  return join(names);
}

std::string select_shape(const cql::Select& select, const std::string& table) {
  const auto term = [](const cql::Term& one) { return cql::to_cql(without_values(one)); };
  const std::string selectors = listed(select.selectors, [&](const auto& one) { return term(one.term); });
  std::string shape = fmt::format("SELECT {}{} FROM {}{}", select.distinct ? "DISTINCT " : "",
                                  selectors.empty() ? "*" : selectors, table, where_shape(select.where));
  if (!select.group_by.empty()) shape += " GROUP BY " + listed(select.group_by, term);
  if (!select.order_by.empty()) {
    shape += " ORDER BY " + listed(select.order_by, [](const cql::Ordering& one) {
               return cql::quote_if_needed(one.column) + (one.nearest_to ? " ANN OF ?" : "") +
                      (one.descending ? " DESC" : "");
             });
  }
  if (select.per_partition_limit) shape += " PER PARTITION LIMIT ?";
  if (select.limit) shape += " LIMIT ?";
  return select.allow_filtering ? shape + " ALLOW FILTERING" : shape;
}

std::string write_ending(const cql::Write& write) {
  const bool has_condition = write.if_exists || write.if_not_exists || !write.conditions.empty();
  return where_shape(write.where) + (has_condition ? " IF ..." : "");
}

}  // namespace

std::string batch_shape(std::span<const schema::TablePtr> tables) {
  std::set<std::string> names;
  for (const schema::TablePtr& table : tables) names.insert(qualified_name(*table));
  return "BATCH ON " + join(std::vector(names.begin(), names.end()));
}

std::string shape_of(const Planned& planned) {
  if (planned.plan->tables.empty()) return "";
  const std::string table = qualified_name(*planned.plan->tables[0]);
  const auto target = [](const cql::Target& one) { return cql::quote_if_needed(one.column); };
  return std::visit(
      Overloaded{[&](const cql::Select& select) { return select_shape(select, table); },
                 [&](const cql::Insert& insert) {
                   const std::string columns = listed(insert.columns, cql::quote_if_needed);
                   return fmt::format("INSERT INTO {} {}{}", table,
                                      insert.json ? "JSON ?" : "(" + columns + ")", write_ending(insert));
                 },
                 [&](const cql::Update& update) {
                   return fmt::format(
                       "UPDATE {} SET {}{}", table,
                       listed(update.assignments, [&](const auto& one) { return target(one.target); }),
                       write_ending(update));
                 },
                 [&](const cql::Delete& deletion) {
                   return fmt::format("DELETE {}{}FROM {}{}", listed(deletion.targets, target),
                                      deletion.targets.empty() ? "" : " ", table, write_ending(deletion));
                 },
                 [&](const cql::Batch&) { return batch_shape(planned.plan->tables); },
                 [](const auto&) { return std::string(); }},
      planned.parsed->statement);
}

}  // namespace sibila::query
