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

/// Sends pieces as requests of a modest size, a few at a time.
class Restorer {
 public:
  Restorer(Session& session, Prepared operation) : session_(session), operation_(std::move(operation)) {}

  Result<> send(const BackupFile::Piece& piece) {
    Bytes request;
    for (const auto& [prefix, partition] : piece.patch) {
      replica::PartitionPatch part{partition.deletions};
      std::size_t size = request.size();
      for (const auto& [suffix, record] : partition.records) {
        if (size >= kBytesInRequest) {
          replica::append_partition(request, prefix, std::exchange(part, {}));
          TRY(submit(*piece.table, std::exchange(request, {})));
          size = 0;
        }
        part.records.emplace(suffix, record);
        size += suffix.size() + record.size();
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
  TRY(session.execute(operation.bind("schema", keyspace, Blob{backup.saved_schema})));
  if (const Result<> restored = restore_rows(backup, {session, operation}, keyspace); !restored) {
    return fail(restored.error().code, "The restore is incomplete: drop its keyspaces, and run it again. {}",
                restored.error().message);
  }
  out << "Restored\n";
  return {};
}

}  // namespace sibila::tools
