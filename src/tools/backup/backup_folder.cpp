#include "tools/backup/backup_folder.h"

#include <fmt/chrono.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/text.h"
#include "disk/real_file_system.h"
#include "store/damage/damage.h"

namespace sibila::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDigitsOfBackup = 6;

/// 0 for any other file.
int number_of_backup(const fs::path& path) {
  const std::string name = path.filename();
  if (!name.ends_with("Z.backup") || name.find('-') != kDigitsOfBackup) return 0;
  return parse_integer<int>(name.substr(0, kDigitsOfBackup)).value_or(0);
}

}  // namespace

Result<Catalogue> Catalogue::read(ArchiveReader& archive) {
  Catalogue catalogue{TRY(archive.next()).value_or("")};
  const Bytes time = TRY(archive.next()).value_or("");
  if (time.size() != sizeof taken_at) return replica::damaged("backup");
  catalogue.taken_at = load_big_endian<Seconds>(time.data());
  while (std::optional<Bytes> list = TRY(archive.next())) catalogue.lists.push_back(*std::move(list));
  return catalogue;
}

Result<BackupFolder> BackupFolder::open(const fs::path& path, Use use) {
  const fs::path segments = path / "segments";
  if (use == Use::kAdd) {
    fs::create_directories(path);
    if (::mkdir(segments.c_str(), S_IRWXU) != 0 && errno != EEXIST) return cannot("make", segments);
  }
  if (!fs::is_directory(segments))
    return fail(ErrorCode::kIo, "{} is no folder of backups: there is no {}", path.string(),
                segments.string());
  BackupFolder folder(path);
  TRY(folder.lock(segments, use == Use::kPrune ? LOCK_EX : LOCK_SH));
  if (use == Use::kAdd) TRY(folder.lock(path, LOCK_EX));
  folder.segments_ = TRY(disk::open_real_file_system(segments));
  folder.found_ = TRY(folder.segments_->list());
  return folder;
}

Result<> BackupFolder::lock(const fs::path& what, int how) {
  const File& held = locks_.emplace_back(std::fopen(what.c_str(), "re"), std::fclose);
  if (held && ::flock(::fileno(held.get()), how | LOCK_NB) == 0) return {};
  if (errno != EWOULDBLOCK) return cannot("lock", what);
  return fail(ErrorCode::kIo, "Another command is at work in {}", path_.string());
}

std::string BackupFolder::name_of(const store::Segment& segment) {
  return fmt::format("{:06}-{}-{:08x}.segment", segment.number, segment.bytes, segment.crc);
}

std::vector<fs::path> BackupFolder::backups() const {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (number_of_backup(entry.path()) > 0) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

Result<> BackupFolder::check_segments(const node::SegmentList& list, store::SegmentFiles& files,
                                      std::set<std::string>& checked) const {
  for (const store::SegmentPtr& segment : list.segments()) {
    const std::string name = name_of(*segment);
    if (!checked.contains(name) && !TRY(store::is_intact(files, *segment))) {
      return fail(ErrorCode::kIo, "{} is damaged. Remove it, so that no later backup relies on it",
                  segments_->path_of(name));
    }
    checked.insert(name);
  }
  return {};
}

Result<fs::path> BackupFolder::add(const Catalogue& catalogue) {
  TRY(segments_->sync());
  const std::vector<fs::path> earlier = backups();
  const int number = earlier.empty() ? 1 : number_of_backup(earlier.back()) + 1;
  fs::path path = path_ / fmt::format("{:0{}}-{:%FT%H%M}Z.backup", number, kDigitsOfBackup,
                                      fmt::gmtime(static_cast<std::time_t>(catalogue.taken_at)));
  ArchiveWriter archive = TRY(ArchiveWriter::create(path, ArchiveKind::kCatalogue));
  TRY(archive.add(catalogue.saved_schema));
  TRY(archive.add(big_endian(catalogue.taken_at)));
  for (const Bytes& list : catalogue.lists) TRY(archive.add(list));
  TRY(archive.finish());
  return path;
}

}  // namespace sibila::tools
