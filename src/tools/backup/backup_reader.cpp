#include "tools/backup/backup_reader.h"

#include <list>

#include "schema/change.h"
#include "tools/backup/backup.h"
#include "tools/display.h"
#include "upgrade/old_encoding.h"

namespace sibila::tools {
namespace {

class RowsReader final : public BackupReader {
 public:
  RowsReader(ArchiveReader archive, std::string keyspace)
      : archive_(std::move(archive)), keyspace_(std::move(keyspace)) {}

  Result<> start() {
    saved_schema = TRY(archive_.next()).value_or("");
    TRY(schema::apply_change(schema, saved_schema));
    for (const schema::TablePtr& table : tables_in(schema)) tables_[table->generation] = table;
    return {};
  }

  Result<std::optional<BackupPiece>> next() override {
    while (const std::optional<Bytes> record = TRY(archive_.next())) {
      replica::Patch patch =
          TRY(archive_.is_old() ? upgrade::decode_old_patch(*record) : replica::decode_patch(*record));
      if (patch.empty()) return replica::damaged("backup");
      const auto table = tables_.find(replica::generation_of(patch.begin()->first));
      if (table == tables_.end()) return replica::damaged("backup");
      if (keyspace_.empty() || table->second->keyspace == keyspace_)
        return BackupPiece{table->second, std::move(patch)};
    }
    return std::nullopt;
  }

  Result<std::string> check(std::set<std::string>& /*checked*/) override {
    std::uint64_t records = 0;
    store::Record decoded;
    while (const std::optional<BackupPiece> piece = TRY(next())) {
      for (const auto& [prefix, partition] : piece->patch) {
        for (const auto& [suffix, record] : partition.records) TRY(store::decode_record(record, decoded));
        records += partition.records.size();
      }
    }
    return fmt::format("rows and elements: {}", records);
  }

 private:
  ArchiveReader archive_;
  const std::string keyspace_;
  std::map<schema::Generation, schema::TablePtr> tables_;
};

/// A node's segments, read as its store would read them.
class SavedNode final : public ReplicaState {
 public:
  explicit SavedNode(disk::FileSystem& segments) : files(segments, kCacheBytes, BackupFolder::name_of) {}

  Result<> load(BytesView encoded) {
    std::optional<node::SegmentList> decoded = node::SegmentList::decode(encoded, files);
    if (!decoded) return replica::damaged("backup");
    list = *std::move(decoded);
    snapshot_ = {std::make_shared<const store::Version>(list.version), 0, &files};
    return {};
  }

  Result<replica::Excerpt> read(const schema::Table& table, const Bytes& from) override {
    return node::read_held_rows(snapshot_, table, from, list.held[table.keyspace]);
  }

  store::SegmentFiles files;
  node::SegmentList list;

 private:
  static constexpr std::size_t kCacheBytes = 8 << 20;

  store::Snapshot snapshot_;
};

class CatalogueReader final : public BackupReader {
 public:
  explicit CatalogueReader(BackupFolder folder) : folder_(std::move(folder)) {}

  Result<> start(const Catalogue& catalogue, const std::string& keyspace) {
    saved_schema = catalogue.saved_schema;
    TRY(schema::apply_change(schema, saved_schema));
    std::vector<ReplicaState*> replicas;
    for (const Bytes& list : catalogue.lists) {
      TRY(nodes_.emplace_back(folder_.segments()).load(list));
      replicas.push_back(&nodes_.back());
    }
    merge_.emplace(replicas, tables_in(schema, keyspace), catalogue.taken_at);
    return {};
  }

  Result<std::optional<BackupPiece>> next() override { return merge_->next(); }

  Result<std::string> check(std::set<std::string>& checked) override {
    std::uint64_t bytes = 0;
    for (SavedNode& node : nodes_) {
      TRY(folder_.check_segments(node.list, node.files, checked));
      for (const store::SegmentPtr& segment : node.list.segments()) bytes += segment->bytes;
    }
    return fmt::format("nodes: {}, segments: {}", nodes_.size(), size_text(static_cast<std::int64_t>(bytes)));
  }

 private:
  BackupFolder folder_;
  std::list<SavedNode> nodes_;
  std::optional<ReplicaMerge> merge_;
};

}  // namespace

Result<std::unique_ptr<BackupReader>> BackupReader::open(const std::filesystem::path& path,
                                                         const std::string& keyspace) {
  ArchiveReader archive = TRY(ArchiveReader::open(path));
  if (archive.kind() == ArchiveKind::kRows) {
    auto reader = std::make_unique<RowsReader>(std::move(archive), keyspace);
    TRY(reader->start());
    return reader;
  }
  const std::filesystem::path folder = std::filesystem::canonical(path).parent_path();
  auto reader = std::make_unique<CatalogueReader>(TRY(BackupFolder::open(folder, BackupFolder::Use::kRead)));
  TRY(reader->start(TRY(Catalogue::read(archive)), keyspace));
  return reader;
}

Result<std::vector<std::filesystem::path>> backups_at(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return std::vector{path};
  std::vector<std::filesystem::path> backups =
      TRY(BackupFolder::open(path, BackupFolder::Use::kRead)).backups();
  if (backups.empty()) return fail(ErrorCode::kIo, "{} holds no finished backup", path.string());
  return backups;
}

Result<> verify_backup(const std::filesystem::path& path, std::ostream& out) {
  std::set<std::string> checked;
  const auto verify = [&](const std::filesystem::path& one) -> Result<> {
    const std::unique_ptr<BackupReader> backup = TRY(BackupReader::open(one));
    const std::string contents = TRY(backup->check(checked));
    out << fmt::format("{} is whole. Keyspaces: {}, tables: {}, roles: {}, {}\n", one.string(),
                       backup->schema.keyspaces.size(), tables_in(backup->schema).size(),
                       backup->schema.roles.size(), contents);
    return {};
  };
  const std::vector<std::filesystem::path> backups = TRY(backups_at(path));
  Result<> outcome;
  for (const std::filesystem::path& one : backups) {
    const Result<> verified = verify(one);
    if (verified) continue;
    if (backups.size() > 1)
      out << fmt::format("{} is not whole. {}\n", one.string(), verified.error().message);
    outcome = verified;
  }
  return outcome;
}

}  // namespace sibila::tools
