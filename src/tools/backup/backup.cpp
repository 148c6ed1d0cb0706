#include "tools/backup/backup.h"

#include "node/system/patch_version.h"
#include "node/system/snapshots.h"
#include "store/damage/damage.h"
#include "tools/backup/archive.h"
#include "tools/backup/backup_folder.h"
#include "tools/backup/node_snapshots.h"
#include "tools/display.h"

namespace sibila::tools {
namespace {

Result<> write_rows(NodeSnapshots& snapshots, ArchiveWriter& archive) {
  std::vector<ReplicaState*> replicas;
  for (NodeSnapshot& node : snapshots.nodes) replicas.push_back(&node);
  ReplicaMerge merge(replicas, tables_in(snapshots.schema), snapshots.now);
  while (const std::optional<BackupPiece> piece = TRY(merge.next()))
    TRY(archive.add(replica::encode_patch(piece->patch)));
  return {};
}

Result<> back_up_to_file(const BackupSource& source, const std::filesystem::path& file, std::ostream& out) {
  ArchiveWriter archive = TRY(ArchiveWriter::create(file, ArchiveKind::kRows));
  {
    NodeSnapshots snapshots;
    TRY(snapshots.take(source, false, out));
    TRY(archive.add(snapshots.saved_schema));
    TRY(write_rows(snapshots, archive));
  }
  TRY(archive.finish());
  return verify_backup(file, out);
}

/// Copies the segments that a folder lacks. Safe to share between threads.
class SegmentCopier {
 public:
  explicit SegmentCopier(BackupFolder& folder) : folder_(folder) {}

  /// Gives the node's encoded SegmentList, once the folder has all that it names.
  Result<Bytes> copy_from(NodeSnapshot& node) {
    Bytes encoded = TRY(node.ask(node::Snapshots::kListOfSegments)).data;
    // A segment has its draft's name until it has been checked.
    store::SegmentFiles drafts(folder_.segments(), 0, BackupFolder::draft_name_of);
    const std::optional<node::SegmentList> list = node::SegmentList::decode(encoded, drafts);
    if (!list) return fail(ErrorCode::kProtocol, "Node {} sent no list of segments", node.endpoint);
    for (const store::SegmentPtr& segment : list->segments()) {
      total_bytes += segment->bytes;
      if (folder_.size_found(BackupFolder::name_of(*segment)) != segment->bytes && claim(*segment))
        TRY(copy(node, drafts, *segment));
    }
    return encoded;
  }

  std::atomic<std::uint64_t> copied_bytes = 0;
  std::atomic<std::uint64_t> total_bytes = 0;

 private:
  /// Two nodes may have the very same file.
  bool claim(const store::Segment& segment) {
    const std::lock_guard lock(mutex_);
    return claimed_.insert(BackupFolder::name_of(segment)).second;
  }

  Result<> copy(NodeSnapshot& node, store::SegmentFiles& drafts, const store::Segment& segment) {
    const std::string draft = BackupFolder::draft_name_of(segment);
    // A power cut may have spoilt what an earlier run left, and then it starts again.
    for (std::uint64_t kept = std::min(folder_.size_found(draft), segment.bytes);; kept = 0) {
      TRY(fetch(node, segment, kept));
      if (TRY(store::is_intact(drafts, segment))) break;
      if (kept != 0) continue;
      TRY(folder_.segments().remove(draft));
      return fail(
          ErrorCode::kIo,
          "Node {}: {} is damaged. In a cluster, `sibila repair --full` makes the node find and mend it",
          node.endpoint, store::segment_name(segment.number));
    }
    return folder_.segments().rename(draft, BackupFolder::name_of(segment));
  }

  Result<> fetch(NodeSnapshot& node, const store::Segment& segment, std::uint64_t offset) {
    using Mode = disk::FileSystem::Mode;
    const disk::FilePtr file = TRY(folder_.segments().open(BackupFolder::draft_name_of(segment),
                                                           offset == 0 ? Mode::kCreate : Mode::kWrite));
    while (offset < segment.bytes) {
      const Bytes position =
          Bytes(node::Snapshots::kPartOfSegment) + big_endian(segment.number) + big_endian(offset);
      const Bytes part = TRY(node.ask(position)).data;
      if (part.empty()) return fail(ErrorCode::kProtocol, "Node {} sent nothing of a segment", node.endpoint);
      TRY(file->write(offset, part));
      file->start_sync();
      offset += part.size();
      copied_bytes += part.size();
    }
    return file->sync();
  }

  BackupFolder& folder_;
  std::mutex mutex_;
  std::set<std::string> claimed_;
};

Result<> back_up_to_folder(const BackupSource& source, const std::filesystem::path& path, std::ostream& out) {
  BackupFolder folder = TRY(BackupFolder::open(path, BackupFolder::Use::kAdd));
  NodeSnapshots snapshots;
  TRY(snapshots.take(source, true, out));
  Catalogue catalogue{snapshots.saved_schema, snapshots.now};
  SegmentCopier copier(folder);
  std::mutex mutex;
  TRY(snapshots.for_each([&](NodeSnapshot& node) -> Result<> {
    Bytes list = TRY(copier.copy_from(node));
    const std::lock_guard lock(mutex);
    catalogue.lists.push_back(std::move(list));
    return {};
  }));
  out << fmt::format("{} is taken. It needs {}, of which {} had to be copied\n",
                     TRY(folder.add(catalogue)).string(),
                     size_text(static_cast<std::int64_t>(copier.total_bytes.load())),
                     size_text(static_cast<std::int64_t>(copier.copied_bytes.load())));
  return {};
}

}  // namespace

Result<> check_server_release(Session& session) {
  const Result<Prepared> asked = session.prepare("SELECT patch_version FROM system.restore");
  if (asked || asked.error().code != ErrorCode::kInvalid) return {};
  // Whether it is a Sibila at all is for the survey to say.
  return session.prepare("SELECT name FROM system.cluster") ? node::tool_of_another_release() : Result<>();
}

Result<> take_backup(const BackupSource& source, const std::filesystem::path& path, std::ostream& out) {
  const bool is_folder = !path.has_filename() || std::filesystem::is_directory(path);
  return is_folder ? back_up_to_folder(source, path, out) : back_up_to_file(source, path, out);
}

}  // namespace sibila::tools
