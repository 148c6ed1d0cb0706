#include <deque>
#include <future>
#include <set>

#include "base/text.h"
#include "node/system/patch_version.h"
#include "schema/change.h"
#include "tools/backup/backup.h"
#include "tools/backup/backup_reader.h"
#include "tools/backup/renaming.h"
#include "tools/display.h"
#include "tools/operations/survey.h"

namespace sibila::tools {
namespace {

constexpr std::size_t kBytesInRequest = 128 << 10;
constexpr std::size_t kRequestsAtOnce = 4;

/// A row that was written by many requests may not fit in one, so a large one goes cell by cell.
Result<std::vector<Bytes>> in_parts(const Bytes& encoded) {
  if (encoded.size() < kBytesInRequest) return std::vector{encoded};
  store::Record whole;
  TRY(store::decode_record(encoded, whole));
  std::vector<Bytes> parts(std::max<std::size_t>(whole.cells.size(), 1),
                           whole.cells.empty() ? encoded : Bytes());
  for (std::size_t i = 0; i < whole.cells.size(); ++i)
    store::encode_record({whole.marker, whole.originals, {whole.cells[i]}}, parts[i]);
  return parts;
}

/// Sends pieces as requests of a modest size, a few at a time.
class Restorer {
 public:
  Restorer(Session& session, Prepared operation) : session_(session), operation_(std::move(operation)) {}

  Result<> send(const BackupPiece& piece) {
    Bytes request;
    for (const auto& [prefix, partition] : piece.patch) {
      replica::PartitionPatch part{partition.deletions};
      std::size_t size = request.size();
      for (const auto& [suffix, whole] : partition.records) {
        for (Bytes& record : TRY(in_parts(whole))) {
          if (size > 0 && (size + record.size() >= kBytesInRequest || part.records.contains(suffix))) {
            replica::append_partition(request, prefix, std::exchange(part, {}));
            TRY(submit(*piece.table, std::exchange(request, {})));
            size = 0;
          }
          size += suffix.size() + record.size();
          part.records.emplace(suffix, std::move(record));
        }
      }
      replica::append_partition(request, prefix, part);
    }
    return submit(*piece.table, request);
  }

  Result<> await_until(std::size_t left) {
    for (; waiting_.size() > left; waiting_.pop_front()) TRY(waiting_.front().get());
    return {};
  }

 private:
  Result<> submit(const schema::Table& table, const Bytes& patch) {
    TRY(await_until(kRequestsAtOnce - 1));
    std::promise<Result<Rows>> promise;
    waiting_.push_back(promise.get_future());
    session_.submit(
        operation_.bind("rows", table.keyspace, Blob{table.id + patch}),
        [kept = std::move(promise)](Result<Rows> done) mutable { kept.set_value(std::move(done)); });
    return {};
  }

  Session& session_;
  const Prepared operation_;
  std::deque<std::future<Result<Rows>>> waiting_;
};

Result<> report_roles_left_out(Session& session, const BackupReader& backup, std::ostream& out) {
  std::set<std::string> absent;
  for (const auto& [name, role] : backup.schema.roles) absent.insert(name);
  for (const Row row : TRY(session.execute("SELECT role FROM system_auth.roles")))
    absent.erase(TRY(row.get<std::string>(0)));
  if (absent.empty()) return {};
  out << fmt::format(
      "These roles are left out, since they may have been dropped here on purpose: {}. Create them, "
      "or drop the restored keyspaces and restore with --all-roles\n",
      printable(join(std::vector(absent.begin(), absent.end()))));
  return {};
}

Result<> restore_schema(Session& session, const Prepared& operation, const BackupReader& backup,
                        const RestoreChoices& choices, std::ostream& out) {
  const bool has_roles = !backup.schema.roles.empty();
  if (has_roles) {
    const Prepared insert = TRY(session.prepare(fmt::format(
        "INSERT INTO system.restore (part, keyspace_name, data, with_roles, despite_drops, patch_version) "
        "VALUES ('schema', ?, ?, true, ?, {})",
        node::kPatchVersion)));
    const Result<Rows> done =
        session.execute(insert.bind(choices.keyspace, Blob{backup.saved_schema}, choices.makes_all_roles));
    if (done) return choices.keyspace.empty() ? report_roles_left_out(session, backup, out) : Result<>();
    if (done.error().code != ErrorCode::kUnauthorized) return Failure(done.error());
  }
  TRY(session.execute(operation.bind("schema", choices.keyspace, Blob{backup.saved_schema})));
  if (has_roles) out << "The roles are left out, with their rights, since the server asks for no login\n";
  return {};
}

/// `target` is the schema that the server was given.
Result<> restore_rows(BackupReader& backup, Restorer restorer, const schema::Schema& target,
                      const std::string& new_name) {
  while (std::optional<BackupPiece> piece = TRY(backup.next())) {
    if (!new_name.empty()) piece->table = target.find_table(new_name, piece->table->name);
    TRY(restorer.send(*piece));
  }
  return restorer.await_until(0);
}

}  // namespace

Result<> restore_backup(const std::function<Result<Session>()>& connect, const std::filesystem::path& file,
                        const RestoreChoices& choices, std::ostream& out) {
  const std::string& keyspace = choices.keyspace;
  const std::filesystem::path newest = TRY(backups_at(file)).back();
  const std::unique_ptr<BackupReader> backup = TRY(BackupReader::open(newest, keyspace));
  TRY(verify_backup(newest, out));
  if (!keyspace.empty() && !backup->schema.find_keyspace(keyspace))
    return invalid("The backup has no keyspace {}", keyspace);
  const bool renames = !choices.new_name.empty();
  schema::Schema target =
      renames ? TRY(renamed(*backup->schema.find_keyspace(keyspace), choices.new_name)) : backup->schema;
  target.version = backup->schema.version;
  target.next_generation = backup->schema.next_generation;

  Session session = TRY(connect());
  TRY(check_server_release(session));
  TRY(ClusterSurvey::take(session));
  const Prepared operation = TRY(session.prepare(fmt::format(
      "INSERT INTO system.restore (part, keyspace_name, data, patch_version) VALUES (?, ?, ?, {})",
      node::kPatchVersion)));
  if (renames) {
    TRY(session.execute(operation.bind("schema", choices.new_name, Blob{schema::encode_change({}, target)})));
  } else {
    TRY(restore_schema(session, operation, *backup, choices, out));
  }
  if (const Result<> restored = restore_rows(*backup, {session, operation}, target, choices.new_name);
      !restored) {
    return fail(restored.error().code, "The restore is incomplete: drop its keyspaces, and run it again. {}",
                restored.error().message);
  }
  out << "Restored\n";
  return {};
}

}  // namespace sibila::tools
