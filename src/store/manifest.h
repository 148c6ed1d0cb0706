#pragma once

#include "store/segment/segment_files.h"
#include "store/version.h"

/// The file that names all the others. It is written whole under another name, synced, and renamed, so it is
/// always the old one or the new one. A file is removed only once the manifest on disk does not name it.
///
///     "sibila store"  next number  flushed  clock  logs  tables  checksum
///
///     table     id  runs
///     run       id  from  segments
///     segment   its members, in the order of segment.h
///
/// Numbers are varints, and lists and strings follow their lengths.
namespace sibila::store {

inline constexpr const char* kManifestName = "manifest";
inline constexpr const char* kManifestDraftName = "manifest.new";

struct Manifest {
  /// Above those of all logs, segments and runs.
  std::uint64_t next_number = 1;
  /// See Store::latest_clock().
  Timestamp clock = 0;
  std::vector<std::uint64_t> logs;  ///< Oldest first; at least one.
  /// Without memtables.
  Version version;
};

Bytes encode_manifest(const Manifest& manifest);
/// `files` adopts the segments. Nothing if the bytes are damaged.
std::optional<Manifest> decode_manifest(BytesView bytes, SegmentFiles& files);

Result<Manifest> read_manifest(SegmentFiles& files);
/// After a failure, either manifest may be the one that a restart finds.
Result<> write_manifest(disk::FileSystem& disk, const Manifest& manifest);

}  // namespace sibila::store
