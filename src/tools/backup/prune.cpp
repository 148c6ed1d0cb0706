#include "disk/real_file_system.h"
#include "tools/backup/backup.h"
#include "tools/backup/backup_folder.h"
#include "tools/display.h"

namespace sibila::tools {
namespace {

/// Those that people have given names of their own, and so want to keep.
std::vector<std::filesystem::path> renamed_backups(const std::filesystem::path& path,
                                                   std::span<const std::filesystem::path> numbered) {
  std::vector<std::filesystem::path> found;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(path)) {
    if (!entry.is_regular_file() || std::ranges::binary_search(numbered, entry.path()) ||
        entry.path().extension().string().starts_with(".partial-"))
      continue;
    const Result<ArchiveReader> archive = ArchiveReader::open(entry.path());
    if (archive && archive->kind() == ArchiveKind::kCatalogue) found.push_back(entry.path());
  }
  return found;
}

/// Adds the segments of a backup to `needed`. It reads them, or else the last backup that can be restored
/// might go for one that cannot.
Result<> note_needed(const std::filesystem::path& backup, const BackupFolder& folder,
                     std::set<std::string>& needed) {
  ArchiveReader archive = TRY(ArchiveReader::open(backup));
  for (const Bytes& encoded : TRY(Catalogue::read(archive)).lists) {
    store::SegmentFiles files(folder.segments(), 0, BackupFolder::name_of);
    const std::optional<node::SegmentList> list = node::SegmentList::decode(encoded, files);
    if (!list) return fail(ErrorCode::kIo, "{} is damaged", backup.string());
    TRY(folder.check_segments(*list, files, needed));
  }
  return {};
}

}  // namespace

Result<> prune_backups(const std::filesystem::path& path, std::size_t kept, std::ostream& out) {
  const BackupFolder folder = TRY(BackupFolder::open(path, BackupFolder::Use::kPrune));
  const std::vector<std::filesystem::path> backups = folder.backups();
  const std::size_t removed = backups.size() - std::min(kept, backups.size());
  std::vector<std::filesystem::path> staying = renamed_backups(path, backups);
  std::ranges::copy(std::span(backups).subspan(removed), std::back_inserter(staying));
  std::set<std::string> needed;
  for (const std::filesystem::path& backup : staying) {
    if (const Result<> noted = note_needed(backup, folder, needed); !noted)
      return fail(ErrorCode::kIo, "Nothing is removed, since {} is not whole. {}", backup.string(),
                  noted.error().message);
  }

  const std::unique_ptr<disk::FileSystem> catalogues = TRY(disk::open_real_file_system(path));
  for (const std::filesystem::path& backup : std::span(backups).first(removed))
    TRY(catalogues->remove(backup.filename()));
  TRY(catalogues->sync());
  std::uint64_t freed = 0;
  for (const auto& [name, size] : folder.files_found()) {
    if (needed.contains(name) || !(name.ends_with(".segment") || name.ends_with(".segment.draft"))) continue;
    TRY(folder.segments().remove(name));
    freed += size;
  }
  out << fmt::format("Backups removed: {}, kept: {}. That freed {}\n", removed, staying.size(),
                     size_text(static_cast<std::int64_t>(freed)));
  return {};
}

}  // namespace sibila::tools
