#include <deque>
#include <future>
#include <map>

#include "replica/keys.h"
#include "replica/patch.h"
#include "schema/change.h"
#include "tools/backup/archive.h"
#include "tools/backup/backup.h"
#include "tools/operations/survey.h"

namespace sibila::tools {
namespace {

constexpr std::size_t kBytesInRequest = 128 << 10;
constexpr std::size_t kRequestsAtOnce = 4;

/// A backup's records, decoded.
class BackupFile {
 public:
  struct Piece {
    schema::TablePtr table;
    replica::Patch patch;
  };

  static Result<BackupFile> open(const std::filesystem::path& path) {
    BackupFile file(TRY(ArchiveReader::open(path)));
    file.saved_schema = TRY(file.archive_.next()).value_or("");
    TRY(schema::apply_change(file.schema, file.saved_schema));
    for (const auto& [keyspace_name, keyspace] : file.schema.keyspaces) {
      for (const auto& [name, table] : keyspace->tables) file.tables_[table->generation] = table;
    }
    return file;
  }

  Result<std::optional<Piece>> next() {
    const std::optional<Bytes> record = TRY(archive_.next());
    if (!record) return std::nullopt;
    replica::Patch patch = TRY(replica::decode_patch(*record));
    const auto table = tables_.find(replica::generation_of(patch.begin()->first));
    if (table == tables_.end()) return replica::damaged("backup");
    return Piece{table->second, std::move(patch)};
  }

  Bytes saved_schema;
  schema::Schema schema;

 private:
  explicit BackupFile(ArchiveReader archive) : archive_(std::move(archive)) {}

  ArchiveReader archive_;
  std::map<schema::Generation, schema::TablePtr> tables_;
};

/// A row that was written by many requests may not fit in one, so a large one goes cell by cell.
Result<std::vector<Bytes>> in_parts(const Bytes& encoded) {
  if (encoded.size() < kBytesInRequest) return std::vector{encoded};
  replica::Record whole;
  TRY(replica::decode_record(encoded, whole));
  std::vector<Bytes> parts(std::max<std::size_t>(whole.cells.size(), 1),
                           whole.cells.empty() ? encoded : Bytes());
  for (std::size_t i = 0; i < whole.cells.size(); ++i)
    replica::encode_record({whole.marker, whole.originals, {whole.cells[i]}}, parts[i]);
  return parts;
}

/// Sends pieces as requests of a modest size, a few at a time.
class Restorer {
 public:
  Restorer(Session& session, Prepared operation) : session_(session), operation_(std::move(operation)) {}

  Result<> send(const BackupFile::Piece& piece) {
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

Result<> restore_schema(Session& session, const BackupFile& backup, const std::string& keyspace,
                        std::ostream& out) {
  const Prepared insert = TRY(session.prepare(
      "INSERT INTO system.restore (part, keyspace_name, data, with_roles) VALUES ('schema', ?, ?, ?)"));
  const bool wants_roles = keyspace.empty() && !backup.schema.roles.empty();
  if (wants_roles) {
    const Result<Rows> done = session.execute(insert.bind(keyspace, Blob{backup.saved_schema}, true));
    if (done) return {};
    if (done.error().code != ErrorCode::kUnauthorized) return Failure(done.error());
  }
  TRY(session.execute(insert.bind(keyspace, Blob{backup.saved_schema}, Unset())));
  if (wants_roles) out << "The roles are left out, since the server asks for no login\n";
  return {};
}

Result<> restore_rows(BackupFile& backup, Restorer restorer, const std::string& keyspace) {
  while (const std::optional<BackupFile::Piece> piece = TRY(backup.next())) {
    if (keyspace.empty() || piece->table->keyspace == keyspace) TRY(restorer.send(*piece));
  }
  return restorer.await_until(0);
}

}  // namespace

Result<> verify_backup(const std::filesystem::path& file, std::ostream& out) {
  BackupFile backup = TRY(BackupFile::open(file));
  std::size_t tables = 0;
  for (const auto& [name, keyspace] : backup.schema.keyspaces) tables += keyspace->tables.size();
  std::uint64_t records = 0;
  replica::Record decoded;
  while (const std::optional<BackupFile::Piece> piece = TRY(backup.next())) {
    for (const auto& [prefix, partition] : piece->patch) {
      for (const auto& [suffix, record] : partition.records) TRY(replica::decode_record(record, decoded));
      records += partition.records.size();
    }
  }
  out << fmt::format("{} is whole. Keyspaces: {}, tables: {}, roles: {}, rows and elements: {}\n",
                     file.string(), backup.schema.keyspaces.size(), tables, backup.schema.roles.size(),
                     records);
  return {};
}

Result<> restore_backup(Session& session, const std::filesystem::path& file, const std::string& keyspace,
                        std::ostream& out) {
  TRY(ClusterSurvey::take(session));
  TRY(verify_backup(file, out));
  BackupFile backup = TRY(BackupFile::open(file));
  if (!keyspace.empty() && !backup.schema.find_keyspace(keyspace))
    return invalid("The backup has no keyspace {}", keyspace);
  const Prepared operation =
      TRY(session.prepare("INSERT INTO system.restore (part, keyspace_name, data) VALUES (?, ?, ?)"));
  TRY(restore_schema(session, backup, keyspace, out));
  if (const Result<> restored = restore_rows(backup, {session, operation}, keyspace); !restored) {
    return fail(restored.error().code, "The restore is incomplete: drop its keyspaces, and run it again. {}",
                restored.error().message);
  }
  out << "Restored\n";
  return {};
}

}  // namespace sibila::tools
