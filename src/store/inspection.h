#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "disk/file_system.h"
#include "store/segment/segment.h"

/// A look at every byte of a store that is not open, for `sibila inspect`. It changes nothing.
namespace sibila::store {

struct PartReport {
  std::uint64_t bytes = 0;
  std::set<std::string> encodings;
};

struct SegmentReport {
  std::string file;
  TableId table = 0;
  std::uint64_t run = 0;
  std::uint64_t bytes = 0;
  std::uint64_t rows = 0;
  std::uint64_t deletions = 0;
  std::uint64_t pages = 0;
  /// Together these two have all of its bytes, unless it is damaged.
  std::map<schema::ColumnId, PartReport> columns;
  std::map<std::string, PartReport> other_parts;
};

struct LogReport {
  std::string file;
  std::uint64_t bytes = 0;
  std::uint64_t batches = 0;
};

struct Inspection {
  std::vector<SegmentReport> segments;
  std::vector<LogReport> logs;
  /// One for each damaged or missing file, which it names.
  std::vector<std::string> damage;
  /// The log's batches that no segment has yet, and the segments, can be read through this while `disk` lives.
  std::shared_ptr<struct Snapshot> snapshot;
};

/// Fails only if the manifest cannot be read.
Result<Inspection> inspect(disk::FileSystem& disk);

}  // namespace sibila::store
