#include "design/sql/cascades.h"

#include <map>
#include <set>

#include "design/model/lists.h"

namespace sibila::design {

void follow_cascades(SourceTables& tables) {
  using enum ForeignKey::OnDelete;
  std::multimap<const SourceTable*, SourceTable*> children;
  for (SourceTable& table : tables) {
    for (const ForeignKey& key : table.foreign_keys) {
      if (key.on_delete == kCascade) children.emplace(key.parent, &table);
    }
  }
  for (const SourceTable& origin : tables) {
    if (!origin.is_deleted_from) continue;
    std::set<const SourceTable*> swept;
    std::vector<SourceTable*> in_order;
    for (std::size_t next = 0; next <= in_order.size(); ++next) {
      const auto [first, last] = children.equal_range(next == 0 ? &origin : in_order[next - 1]);
      for (auto child = first; child != last; ++child) {
        if (swept.insert(child->second).second) in_order.push_back(child->second);
      }
    }
    for (SourceTable* table : in_order) table->is_deleted_from = true;
    if (swept.empty()) continue;
    // SQL checks a reference when the whole delete is over. The plan goes row by row.
    for (SourceTable& table : tables) {
      if (&table != &origin && !swept.contains(&table)) continue;
      for (ForeignKey& key : table.foreign_keys) {
        if (key.on_delete == kRefuse && swept.contains(key.parent)) key.is_certain = false;
      }
    }
  }
  for (SourceTable& table : tables) {
    for (const ForeignKey& key : table.foreign_keys) {
      if (key.on_delete == kSetNull && key.parent->is_deleted_from && table.updated_columns)
        add_each_once(*table.updated_columns, key.columns);
    }
  }
}

}  // namespace sibila::design
