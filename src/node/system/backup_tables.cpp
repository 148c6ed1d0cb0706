#include "node/system/patch_version.h"
#include "node/system/restore.h"
#include "node/system/tables.h"
#include "views/keeper.h"

namespace sibila::node {
namespace {

/// Only a read of one id and position has a row. See Snapshots.
void read_backup(SystemState& state, const model::Read& read, Completion<ComputedRows> done) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keys == nullptr || keys->size() != 1) return done(ComputedRows());
  const std::vector<BytesView> key = ring::split_partition_key(keys->front(), 2).value();
  state.snapshots.read(state.router.replica(), state.router.status()->view, Bytes(key[0]), Bytes(key[1]),
                       [answer = std::move(done)](Result<ComputedRow> row) mutable {
                         if (!row) return answer(Failure(std::move(row).error()));
                         ComputedRows rows;
                         rows.push_back(*std::move(row));
                         answer(std::move(rows));
                       });
}

void restore_schema(Router& router, const InsertedRow& row, Completion<> done) {
  const RestoreScope scope{.keyspace = std::string(row.value("keyspace_name")),
                           .with_roles = row.is_true("with_roles"),
                           .despite_drops = row.is_true("despite_drops")};
  router.change_schema(
      [scope, saved = Bytes(row.value("data")),
       ring = router.status()->view](const schema::Schema& current) -> Result<std::optional<schema::Schema>> {
        return TRY(with_restored(current, saved, scope, *ring));
      },
      std::move(done));
}

void restore_part(SystemState& state, const InsertedRow& row, Completion<> done) {
  if (row.value("patch_version") != big_endian(kPatchVersion)) return done(tool_of_another_release());
  Router& router = state.router;
  if (row.partition_key() == "schema") return restore_schema(router, row, std::move(done));
  Result<replica::Patch> patch =
      restored_patch(*router.schema(), row.value("keyspace_name"), row.value("data"));
  if (!patch) return done(Failure(std::move(patch).error()));
  state.keeper->restore(*std::move(patch), std::bind_front(&Router::merge, &router), std::move(done));
}

}  // namespace

/// A backup shows every row and password hash, and a restore makes roles, so no grant is enough for either.
std::vector<VirtualTable> backup_tables() {
  return {
      {.keyspace = "system",
       .name = "backup",
       .definition = R"(
         (id uuid, position blob, data blob, reached blob, PRIMARY KEY ((id, position)))
         WITH comment = 'what sibila backup reads')",
       .audience = Audience::kSuperusers,
       .read = read_backup},
      {.keyspace = "system",
       .name = "restore",
       .definition = R"(
         (part text PRIMARY KEY, keyspace_name text, data blob, with_roles boolean, despite_drops boolean,
          patch_version int)
         WITH comment = 'what sibila restore writes')",
       .audience = Audience::kSuperusers,
       .insert = restore_part},
  };
}

}  // namespace sibila::node
