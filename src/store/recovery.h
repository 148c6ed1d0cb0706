#pragma once

#include "store/log/format.h"
#include "store/manifest.h"
#include "store/options.h"

namespace sibila::store {

/// A store's files as a start leaves them: whole, synced, and with nothing that the manifest does not name.
struct Recovered {
  /// Its version has a memtable with the log's batches, and its clock has theirs.
  Manifest manifest;
  LogFile log;
  Sequence last = 0;
  /// Of the files before `log`.
  std::uint64_t earlier_log_bytes = 0;
};

/// It checks everything before it changes anything.
Result<Recovered> recover(SegmentFiles& files, const Options& options);

}  // namespace sibila::store
