#include "store/recovery.h"

#include <set>

#include "base/log.h"
#include "store/log/log_reader.h"
#include "store/log/log_writer.h"
#include "store/memtable/memtable.h"

namespace sibila::store {
namespace {

Result<Recovered> create_store(disk::FileSystem& disk) {
  Recovered made;
  made.log = TRY(create_log_file(disk, made.manifest.next_number++));
  made.manifest.logs = {made.log.number};
  TRY(write_manifest(disk, made.manifest));
  made.manifest.version.active = std::make_shared<Memtable>();
  return made;
}

/// Gives the names of all the files that the manifest lists.
Result<std::set<std::string>> check_segments(const disk::FileSystem& disk,
                                             const disk::FileSystem::Sizes& sizes, const Manifest& manifest) {
  std::set<std::string> listed;
  for (const std::uint64_t log : manifest.logs) listed.insert(log_name(log));
  for (const auto& [table, runs] : manifest.version.tables) {
    for (const RunPtr& run : *runs) {
      for (const SegmentPtr& segment : run->segments) {
        const std::string& name = *listed.insert(segment_name(segment->number)).first;
        const auto size = sizes.find(name);
        if (size == sizes.end()) return fail(ErrorCode::kIo, "{} is missing", disk.path_of(name));
        if (size->second < segment->bytes) {
          return fail(ErrorCode::kIo, "{} is cut short: it has {} bytes of {}", disk.path_of(name),
                      size->second, segment->bytes);
        }
      }
    }
  }
  return listed;
}

/// What an interrupted flush or compaction had begun, or had yet to remove.
Result<> remove_unlisted(disk::FileSystem& disk, const disk::FileSystem::Sizes& sizes,
                         const std::set<std::string>& listed) {
  std::vector<std::string> unlisted;
  for (const auto& [name, size] : sizes) {
    const bool is_ours = name.ends_with(".segment") || name.ends_with(".log") || name == kManifestDraftName;
    if (is_ours && !listed.contains(name)) unlisted.push_back(name);
  }
  // After a crash of the process alone, the manifest that was read may not be on disk yet.
  TRY(disk.sync());
  for (const std::string& name : unlisted) TRY(disk.remove(name));
  return {};
}

}  // namespace

Result<Recovered> recover(SegmentFiles& files, const Options& options) {
  disk::FileSystem& disk = files.disk();
  if (options.creates) return create_store(disk);

  Recovered found{TRY(read_manifest(files))};
  Manifest& manifest = found.manifest;
  const disk::FileSystem::Sizes sizes = TRY(disk.list());
  const std::set<std::string> listed = TRY(check_segments(disk, sizes, manifest));
  found.last = manifest.version.flushed;
  Memtable& memtable = *(manifest.version.active = std::make_shared<Memtable>(found.last));
  const std::vector<LogContents> logs =
      TRY(read_log(disk, manifest.logs, found.last, [&](const LogEntry& entry) {
        if (memtable.add_records(entry.batch, entry.sequence))
          memtable.add_deletions(entry.batch, entry.sequence);
        manifest.clock = std::max(manifest.clock, entry.clock);
        found.last = entry.sequence;
      }));
  for (const LogContents& contents : logs) {
    if (!contents.damage) continue;
    if (!options.salvages) {
      return fail(
          ErrorCode::kIo,
          "The log {}. It may hold acknowledged writes. Restore a backup, replace the node, or give up "
          "the writes after the damage with `sibila serve --salvage`",
          *contents.damage);
    }
    log::warning("The log {}. The writes after the damage are lost", *contents.damage);
  }

  TRY(remove_unlisted(disk, sizes, listed));
  for (const LogContents& contents : logs) {
    found.earlier_log_bytes += found.log.length - kLogHeaderSize;
    found.log = TRY(reopen_log_file(disk, contents));
  }
  return found;
}

}  // namespace sibila::store
