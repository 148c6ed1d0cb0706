#include "schema/soundness.h"

#include <algorithm>
#include <set>
#include <utility>

#include "schema/ledger.h"
#include "schema/role.h"
#include "schema/schema.h"
#include "stored.pb.h"

namespace sibila::schema {
namespace {

using types::TypeKind;

bool is_sound_type(const stored::Type& type) {
  if (!std::in_range<std::uint16_t>(type.kind()) || !std::ranges::all_of(type.parts(), is_sound_type))
    return false;
  const int parts = type.parts_size();
  switch (const auto kind = static_cast<TypeKind>(type.kind())) {
    case TypeKind::kList:
    case TypeKind::kSet: return parts == 1;
    case TypeKind::kMap: return parts == 2;
    case TypeKind::kVector:
      return parts == 1 && type.dimension() > 0 && std::in_range<std::int32_t>(type.dimension());
    case TypeKind::kTuple: return parts > 0;
    case TypeKind::kUser: return parts > 0 && parts == type.field_names_size();
    default:
      return (kind >= TypeKind::kAscii && kind <= TypeKind::kInt) ||
             (kind >= TypeKind::kTimestamp && kind <= TypeKind::kDuration);
  }
}

bool is_sound_column(const stored::Column& column) {
  return std::cmp_less_equal(column.kind(), std::to_underlying(ColumnKind::kRegular)) &&
         is_sound_type(column.type());
}

bool is_sound_index(const stored::Index& index, const stored::Table& table) {
  const auto column = std::ranges::find(table.columns(), index.column(), &stored::Column::id);
  if (column == table.columns().end()) return false;
  const auto kind = static_cast<TypeKind>(column->type().kind());
  switch (static_cast<IndexTarget>(index.target())) {
    case IndexTarget::kValue: return true;
    case IndexTarget::kValues: return kind >= TypeKind::kList && kind <= TypeKind::kSet;
    case IndexTarget::kKeys:
    case IndexTarget::kEntries: return kind == TypeKind::kMap;
  }
  return false;
}

bool is_sound_table(const stored::Table& table) {
  std::set<ColumnId> ids;
  std::set<std::string_view> names;
  const auto is_new = [&](const stored::Column& column) {
    return column.id() < table.next_column_id() && ids.insert(column.id()).second &&
           names.insert(column.name()).second;
  };
  const auto has_used_id = [&](const stored::Column& column) { return column.id() < table.next_column_id(); };
  return std::ranges::all_of(table.columns(), is_sound_column) &&
         std::ranges::all_of(table.columns(), is_new) &&
         std::ranges::count(table.columns(), std::to_underlying(ColumnKind::kPartitionKey),
                            &stored::Column::kind) > 0 &&
         std::ranges::all_of(table.dropped_columns(), is_sound_column) &&
         std::ranges::all_of(table.dropped_columns(), has_used_id) &&
         std::ranges::all_of(table.indexes(),
                             [&](const stored::Index& index) { return is_sound_index(index, table); }) &&
         table.default_time_to_live() >= 0 && table.gc_grace_seconds() >= 0;
}

bool is_sound_keyspace(const stored::KeyspaceChange& keyspace) {
  return std::cmp_less_equal(keyspace.strategy(),
                             std::to_underlying(Replication::Strategy::kNetworkTopology)) &&
         std::ranges::all_of(keyspace.factors(), [](const auto& factor) { return factor.second >= 0; }) &&
         std::ranges::all_of(keyspace.tables(), is_sound_table) &&
         std::ranges::all_of(keyspace.types(), is_sound_type);
}

bool has_ledger_columns(const Table& table) {
  return same_shape(table, make_ledger(table.keyspace, table.ledger_of, table.id, table.generation));
}

bool is_sound_grant(const stored::Grant& grant) {
  const auto is_known = [](std::uint32_t permission) { return permission < cql::all_permissions().size(); };
  return grant.resource_kind() <= std::to_underlying(cql::Resource::Kind::kRole) &&
         std::ranges::all_of(grant.permissions(), is_known);
}

bool is_sound_role(const stored::Role& role) {
  return std::ranges::all_of(role.grants(), is_sound_grant);
}

}  // namespace

bool has_sound_views(const Keyspace& keyspace) {
  const auto find = [&](const std::string& name) {
    const auto found = keyspace.tables.find(name);
    return found == keyspace.tables.end() ? nullptr : found->second.get();
  };
  const auto is_view = [&](const std::string& name) { return find(name) != nullptr && find(name)->view; };
  return std::ranges::all_of(keyspace.tables, [&](const auto& entry) {
    const Table& table = *entry.second;
    if (table.is_ledger()) return is_view(table.ledger_of) && has_ledger_columns(table);
    if (!table.view) return std::ranges::all_of(table.dependent_views, is_view);
    const Table* ledger = find(ledger_name(table.name));
    return ledger != nullptr && ledger->ledger_of == table.name && !table.view->sources.empty() &&
           std::ranges::all_of(table.view->sources, find) &&
           table.find_column(table.view->source_times) != nullptr;
  });
}

bool is_sound(const stored::Change& change) {
  return std::ranges::all_of(change.keyspaces(), is_sound_keyspace) &&
         std::ranges::all_of(change.roles(), is_sound_role);
}

}  // namespace sibila::schema
