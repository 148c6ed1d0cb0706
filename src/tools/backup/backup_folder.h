#pragma once

#include <filesystem>
#include <set>

#include "node/system/segment_list.h"
#include "tools/backup/archive.h"

/// A folder of backups. Each is a small catalogue, and they share the segments.
///
///     000001-2027-01-04T0230Z.backup
///     000002-2027-01-05T0230Z.backup
///     segments/000017-2097152-9f3c01aa.segment      its number on its node, its size and its CRC
///
/// A segment gets its name only once it is on disk and checked, and a catalogue only once all its segments
/// have theirs. Pruning goes the other way. So an interruption never spoils a backup that is listed.
namespace sibila::tools {

struct Catalogue {
  /// The reader must be at its first record.
  static Result<Catalogue> read(ArchiveReader& archive);

  Bytes saved_schema;
  Seconds taken_at = 0;
  /// Each node's encoded SegmentList.
  std::vector<Bytes> lists;
};

class BackupFolder {
 public:
  /// Pruning needs the folder to itself, and so does adding among those who add.
  enum class Use { kRead, kAdd, kPrune };

  /// kAdd makes it if it is absent.
  static Result<BackupFolder> open(const std::filesystem::path& path, Use use);

  static std::string name_of(const store::Segment& segment);
  static std::string draft_name_of(const store::Segment& segment) { return name_of(segment) + ".draft"; }

  /// Oldest first.
  std::vector<std::filesystem::path> backups() const;
  /// Gives its path. Its segments must be there.
  Result<std::filesystem::path> add(const Catalogue& catalogue);

  /// Reads each segment of the list that is not in `checked`, and adds it there. `files` has adopted them.
  Result<> check_segments(const node::SegmentList& list, store::SegmentFiles& files,
                          std::set<std::string>& checked) const;

  disk::FileSystem& segments() const { return *segments_; }
  /// Those in segments() when it was opened.
  const disk::FileSystem::Sizes& files_found() const { return found_; }
  /// 0 for a file that was not there.
  std::uint64_t size_found(const std::string& name) const {
    return found_.contains(name) ? found_.at(name) : 0;
  }

 private:
  explicit BackupFolder(std::filesystem::path path) : path_(std::move(path)) {}

  Result<> lock(const std::filesystem::path& what, int how);

  std::filesystem::path path_;
  std::vector<File> locks_;
  std::unique_ptr<disk::FileSystem> segments_;
  disk::FileSystem::Sizes found_;
};

}  // namespace sibila::tools
