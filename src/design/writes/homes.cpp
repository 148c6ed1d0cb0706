#include "design/writes/homes.h"

#include "design/model/lists.h"

namespace sibila::design {

std::optional<TablesOfSource> find_tables(const SourceTable& source, const Model& model,
                                          const std::vector<Table>& tables, Supports& supports) {
  TablesOfSource own;
  Names stored;
  bool changes_rows = false;
  for (const Command& command : model.commands) {
    if (command.table != &source) continue;
    const bool inserts = command.kind == Operation::Kind::kInsert;
    add_each_once(stored, command.assigned_columns());
    changes_rows |= !inserts || !command.assignments.empty();
    for (const Names& unique : source.uniques) {
      const bool is_needed = inserts || unique == command.by || has_any(unique, command.assigned_columns());
      const bool is_claimed =
          std::ranges::any_of(own.claims, [&](const auto& claim) { return same_items(claim.first, unique); });
      if (is_needed && !is_claimed && !has_all(unique, source.key))
        own.claims.emplace_back(unique, supports.claims(source, unique));
    }
  }
  own.home = supports.home(source, stored);
  // Until the home is placed, the table that is to be it would pass for a copy.
  const auto is_missing = [](const auto& claim) { return claim.second == nullptr; };
  if (!own.home || std::ranges::any_of(own.claims, is_missing)) return std::nullopt;
  for (const Table& table : tables) {
    if (table.is_view()) continue;
    const bool is_own = table.rows.root == &source;
    if (is_own && (table.has_duty(Query::Duty::kHome) || table.has_duty(Query::Duty::kClaims))) continue;
    if (is_own || find_by(table.rows.joins, &source, &Join::table)) own.copies.push_back(&table);
  }
  own.has_versions = changes_rows && !own.copies.empty();
  if (own.has_versions) supports.home(source, {source.version_column});
  return own;
}

}  // namespace sibila::design
