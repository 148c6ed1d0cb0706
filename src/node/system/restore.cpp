#include "node/system/restore.h"

#include "replica/keys.h"
#include "schema/change.h"
#include "schema/role.h"
#include "types/uuid.h"

namespace sibila::node {
namespace {

Result<> check_placeable(const schema::Keyspace& keyspace, const cluster::View& ring) {
  for (const auto& [centre, copies] : keyspace.replication.factors) {
    if (centre.empty() || copies == 0 ||
        std::ranges::count(ring.active(), centre, &cluster::Member::data_centre) > 0)
      continue;
    // A node that serves alone holds every row, whatever the replication says.
    if (!ring.state.cluster_id().empty())
      return invalid(
          "Keyspace {0} keeps copies in data centre {1}, which has no node. Start some with --dc {1}",
          keyspace.name, centre);
  }
  return {};
}

/// Generations are never used twice, so it takes new ones from `next`.
schema::KeyspacePtr renumbered(schema::Keyspace keyspace, schema::Schema& next) {
  for (auto& [name, saved] : keyspace.tables) {
    schema::Table table = *saved;
    table.generation = next.next_generation++;
    for (schema::Index& index : table.indexes) index.generation = next.next_generation++;
    // It is made anew, as its tables' rows are restored.
    if (table.view) table.view->is_built = true;
    saved = std::make_shared<const schema::Table>(std::move(table));
  }
  return std::make_shared<const schema::Keyspace>(std::move(keyspace));
}

/// A dropped role leaves no name behind, but it does leave a gap among the generations: each one that was
/// ever given went to a role, a table or an index. Without a gap, no role has been dropped.
bool has_had_drops(const schema::Schema& schema) {
  std::size_t in_use = schema.roles.size();
  for (const auto& [keyspace_name, keyspace] : schema.keyspaces) {
    if (keyspace->kind != schema::Keyspace::Kind::kUser) continue;
    for (const auto& [name, table] : keyspace->tables) in_use += 1 + table->indexes.size();
  }
  return in_use < schema.next_generation - schema::Schema().next_generation;
}

Result<> add_missing_roles(const schema::Schema& backup, schema::Schema& next) {
  for (const auto& [name, saved] : backup.roles) {
    if (next.find_role(name) != nullptr) continue;
    schema::Role role = *saved;
    if (!std::ranges::all_of(role.member_of,
                             [&](const std::string& other) { return backup.roles.contains(other); }))
      return replica::damaged("role");
    role.generation = next.next_generation++;
    next.roles[name] = std::make_shared<const schema::Role>(std::move(role));
  }
  return {};
}

/// Gives each role of `current` the rights that its namesake in the backup had over what `next` has gained.
/// Its rights over anything else may have been revoked since, so they stay as they are.
void grant_on_restored(const schema::Schema& current, const schema::Schema& backup, schema::Schema& next) {
  const auto is_restored_role = [&](const std::string& name) {
    return next.roles.contains(name) && !current.roles.contains(name);
  };
  const auto is_restored = [&](const cql::Resource& resource) {
    if (resource.kind == cql::Resource::Kind::kRole) return is_restored_role(resource.name);
    return next.keyspaces.contains(resource.keyspace) && !current.keyspaces.contains(resource.keyspace);
  };
  const auto inherits_from = [&](const std::string& heir, const std::string& name) {
    return std::ranges::count(schema::lineage(next, *next.find_role(heir)), name, &schema::Role::name) > 0;
  };
  for (const auto& [name, existing] : current.roles) {
    const schema::Role* saved = backup.find_role(name);
    if (saved == nullptr) continue;
    schema::Role role = *existing;
    for (const auto& [resource, permissions] : saved->grants) {
      if (is_restored(resource)) role.grants[resource] = permissions;
    }
    for (const std::string& parent : saved->member_of) {
      const bool is_sound = is_restored_role(parent) && !inherits_from(parent, name);
      if (is_sound) role.member_of.insert(parent);
    }
    next.roles[name] = std::make_shared<const schema::Role>(std::move(role));
  }
}

}  // namespace

Result<schema::Schema> with_restored(const schema::Schema& current, BytesView saved,
                                     const RestoreScope& scope, const cluster::View& ring) {
  schema::Schema backup;
  TRY(schema::apply_change(backup, saved));
  schema::Schema next = current;
  for (const auto& [name, definition] : backup.keyspaces) {
    if (!scope.keyspace.empty() && name != scope.keyspace) continue;
    // Sibila 0.1.0 had no system_distributed, so a backup may have a user's keyspace of that name.
    const schema::KeyspacePtr held = current.find_keyspace(name);
    if (held && (held->kind == schema::Keyspace::Kind::kUser || name != "system_distributed"))
      return invalid(
          "Keyspace {} exists, and a restore replaces nothing. Drop it, choose another with --keyspace, "
          "or give it a new name with --as",
          name);
    TRY(check_placeable(*definition, ring));
    next.keyspaces[name] = renumbered(*definition, next);
  }
  if (!scope.with_roles) return next;
  if (scope.keyspace.empty() && (scope.despite_drops || !has_had_drops(current)))
    TRY(add_missing_roles(backup, next));
  grant_on_restored(current, backup, next);
  return next;
}

Result<replica::Patch> restored_patch(const schema::Schema& current, std::string_view keyspace,
                                      BytesView saved) {
  if (const schema::KeyspacePtr holder = current.find_keyspace(keyspace);
      holder && holder->kind == schema::Keyspace::Kind::kUser) {
    for (const auto& [name, table] : holder->tables) {
      if (!saved.starts_with(table->id)) continue;
      replica::Patch patch;
      for (auto& [prefix, partition] : TRY(replica::decode_patch(saved.substr(types::kUuidSize))))
        patch[big_endian(table->generation) + prefix.substr(replica::kGenerationSize)] = std::move(partition);
      return patch;
    }
  }
  return invalid("A table of keyspace {} was dropped during the restore", keyspace);
}

}  // namespace sibila::node
