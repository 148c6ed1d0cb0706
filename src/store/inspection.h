#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "store/segment/segment_files.h"
#include "store/version.h"

/// A look at every byte of a store that is not open, for `sibila inspect`. It changes nothing.
namespace sibila::store {

struct PartReport {
  std::uint64_t bytes = 0;
  std::set<std::string> encodings;
};

/// Of one segment or of several.
struct Contents {
  void add(const Contents& other);
  std::uint64_t bytes() const;

  /// Each element of a collection that is not frozen counts as one.
  std::uint64_t rows = 0;
  std::uint64_t deletions = 0;
  /// Index pages too.
  std::uint64_t pages = 0;
  /// Each byte is in one of these two.
  std::map<schema::ColumnId, PartReport> columns;
  std::map<std::string, PartReport> other_parts;
};

struct SegmentReport {
  std::string file;
  TableId table = 0;
  std::uint64_t run = 0;
  std::uint64_t bytes = 0;
  bool is_damaged = false;
  /// Empty if it is damaged.
  Contents contents;
};

struct LogReport {
  std::string file;
  std::uint64_t bytes = 0;
  bool is_damaged = false;
  std::uint64_t batches = 0;
};

struct Inspection {
  std::vector<SegmentReport> segments;
  std::vector<LogReport> logs;
  /// One for each damaged or missing file, which it names.
  std::vector<std::string> damage;

  std::unique_ptr<SegmentFiles> files;
  /// The segments, and the logs as far as they are whole.
  Snapshot snapshot;
};

/// Fails only if the manifest cannot be read. `disk` must outlive the result.
Result<Inspection> inspect(disk::FileSystem& disk);

}  // namespace sibila::store
