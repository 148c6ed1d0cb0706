#include "query/view/view_names.h"

#include <algorithm>

#include "query/names.h"

namespace sibila::query {
namespace {

using TermKind = cql::Term::Kind;

constexpr std::size_t kMostSources = 16;

Result<schema::TablePtr> source_table(const cql::QualifiedName& name, const schema::Keyspace& keyspace) {
  if (!name.keyspace.empty() && name.keyspace != keyspace.name)
    return invalid("Cannot create a materialized view on a table in a different keyspace");
  const auto found = keyspace.tables.find(name.name);
  if (found == keyspace.tables.end() || found->second->is_ledger())
    return invalid("Base table '{}' doesn't exist", name.name);
  if (found->second->view)
    return invalid("Base table '{}' doesn't exist. That is a view, and views are made of tables", name.name);
  if (found->second->has_counters()) return invalid("Materialized views are not supported on counter tables");
  return found->second;
}

}  // namespace

Result<ViewNames> ViewNames::of(const cql::ViewQuery& query, const schema::Keyspace& keyspace) {
  if (query.sources.size() > kMostSources) return invalid("A view may join at most {} tables", kMostSources);
  ViewNames found;
  for (const cql::ViewSource& source : query.sources) {
    if (std::ranges::count(found.names_, source.name()) > 0)
      return invalid("The view has two tables named {}: give one an alias", source.name());
    found.tables_.push_back(TRY(source_table(source.table, keyspace)));
    found.names_.push_back(source.name());
  }
  return found;
}

Result<std::optional<ViewNames::Found>> ViewNames::find(const cql::Term& term, std::size_t visible) const {
  if (term.kind == TermKind::kField && term.parts[0].kind == TermKind::kColumn) {
    const std::string& whole = term.parts[0].text;
    const auto source = static_cast<std::size_t>(std::ranges::find(names_, whole) - names_.begin());
    // Without joins, a column of a user type may have its table's name.
    const schema::Column* namesake = tables_.size() == 1 ? tables_[0]->find_column(whole) : nullptr;
    if (source == names_.size() || (namesake != nullptr && namesake->type->kind == types::TypeKind::kUser))
      return std::nullopt;
    if (source >= visible) return invalid("ON names {}, which is joined later", whole);
    return Found{source, TRY(find_column(*tables_[source], term.text))};
  }
  if (term.kind != TermKind::kColumn) return std::nullopt;
  std::optional<Found> found;
  for (std::size_t source = 0; source < visible; ++source) {
    const schema::Column* column = tables_[source]->find_column(term.text);
    if (column == nullptr) continue;
    if (found) {
      return invalid("Column {0} is ambiguous: write {1}.{0} or {2}.{0}", term.text, names_[found->source],
                     names_[source]);
    }
    found = {source, column};
  }
  if (!found) TRY(find_column(*tables_[0], term.text));
  return found;
}

Result<> ViewNames::replace_in(cql::Term& term, std::size_t visible, const Replace& replace) const {
  if (const std::optional<Found> found = TRY(find(term, visible))) {
    term = replace(found->source, *found->column);
    return {};
  }
  for (cql::Term& part : term.parts) TRY(replace_in(part, visible, replace));
  return {};
}

Result<> ViewNames::replace_in(cql::ViewCondition& condition, const Replace& replace) const {
  for (cql::ViewCondition& part : condition.parts) TRY(replace_in(part, replace));
  return replace_in(condition.subject, tables_.size(), replace);
}

Result<cql::ViewQuery> ViewNames::replace_columns(cql::ViewQuery query, const Replace& replace) const {
  for (cql::Selector& selector : query.selectors) TRY(replace_in(selector.term, tables_.size(), replace));
  for (std::size_t source = 0; source < query.sources.size(); ++source) {
    for (auto& [left, right] : query.sources[source].on) {
      TRY(replace_in(left, source + 1, replace));
      TRY(replace_in(right, source + 1, replace));
    }
  }
  if (query.where) TRY(replace_in(*query.where, replace));
  return query;
}

cql::Term ViewNames::spell(std::size_t source, const std::string& column) const {
  if (tables_.size() == 1) return {.kind = TermKind::kColumn, .text = column};
  return {.kind = TermKind::kField,
          .text = column,
          .parts = {{.kind = TermKind::kColumn, .text = names_[source]}}};
}

}  // namespace sibila::query
