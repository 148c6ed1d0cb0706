#include "node/restore.h"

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
    saved = std::make_shared<const schema::Table>(std::move(table));
  }
  return std::make_shared<const schema::Keyspace>(std::move(keyspace));
}

}  // namespace

Result<schema::Schema> with_restored(const schema::Schema& current, BytesView saved,
                                     std::string_view keyspace, bool with_roles, const cluster::View& ring) {
  schema::Schema backup;
  TRY(schema::apply_change(backup, saved));
  schema::Schema next = current;
  for (const auto& [name, definition] : backup.keyspaces) {
    if (!keyspace.empty() && name != keyspace) continue;
    if (current.find_keyspace(name))
      return invalid(
          "Keyspace {} exists, and a restore replaces nothing. Drop it, or choose another with --keyspace",
          name);
    TRY(check_placeable(*definition, ring));
    next.keyspaces[name] = renumbered(*definition, next);
  }
  if (!with_roles) return next;
  for (const auto& [name, saved_role] : backup.roles) {
    if (current.find_role(name) != nullptr) continue;
    schema::Role role = *saved_role;
    if (!std::ranges::all_of(role.member_of,
                             [&](const std::string& other) { return backup.roles.contains(other); }))
      return replica::damaged("role");
    role.generation = next.next_generation++;
    next.roles[name] = std::make_shared<const schema::Role>(std::move(role));
  }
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
