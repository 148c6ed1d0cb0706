#include "tools/backup/backup_file.h"

#include "replica/keys.h"
#include "schema/change.h"
#include "tools/backup/backup.h"
#include "upgrade/old_encoding.h"

namespace sibila::tools {

Result<BackupFile> BackupFile::open(const std::filesystem::path& path) {
  BackupFile file(TRY(ArchiveReader::open(path)));
  file.saved_schema = TRY(file.archive_.next()).value_or("");
  TRY(schema::apply_change(file.schema, file.saved_schema));
  for (const auto& [keyspace_name, keyspace] : file.schema.keyspaces) {
    for (const auto& [name, table] : keyspace->tables) file.tables_[table->generation] = table;
  }
  return file;
}

Result<std::optional<BackupFile::Piece>> BackupFile::next() {
  const std::optional<Bytes> record = TRY(archive_.next());
  if (!record) return std::nullopt;
  replica::Patch patch =
      TRY(archive_.is_old() ? upgrade::decode_old_patch(*record) : replica::decode_patch(*record));
  if (patch.empty()) return replica::damaged("backup");
  const auto table = tables_.find(replica::generation_of(patch.begin()->first));
  if (table == tables_.end()) return replica::damaged("backup");
  return Piece{table->second, std::move(patch)};
}

Result<> verify_backup(const std::filesystem::path& file, std::ostream& out) {
  BackupFile backup = TRY(BackupFile::open(file));
  std::size_t tables = 0;
  for (const auto& [name, keyspace] : backup.schema.keyspaces) tables += keyspace->tables.size();
  std::uint64_t records = 0;
  store::Record decoded;
  while (const std::optional<BackupFile::Piece> piece = TRY(backup.next())) {
    for (const auto& [prefix, partition] : piece->patch) {
      for (const auto& [suffix, record] : partition.records) TRY(store::decode_record(record, decoded));
      records += partition.records.size();
    }
  }
  out << fmt::format("{} is whole. Keyspaces: {}, tables: {}, roles: {}, rows and elements: {}\n",
                     file.string(), backup.schema.keyspaces.size(), tables, backup.schema.roles.size(),
                     records);
  return {};
}

}  // namespace sibila::tools
