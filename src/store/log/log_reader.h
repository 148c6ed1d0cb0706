#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "store/log/format.h"

namespace sibila::store {

struct LogEntry {
  Sequence sequence = 0;
  Timestamp clock = 0;
  BytesView batch;  ///< Well formed, and so are its records.
};

/// What reading one file of the log found.
struct LogContents {
  std::uint64_t number = 0;
  std::uint64_t size = 0;
  /// Where its sound entries end. What follows is a torn tail, unless there is damage.
  std::uint64_t sound_length = 0;
  std::uint64_t synced_length = 0;
  std::size_t next_mark = 0;
  std::uint64_t entries = 0;
  /// Set if something that had been synced is missing or wrong. It names the file.
  std::optional<std::string> damage;
};

/// Reads the files of the log in their order, and changes nothing. `visit` gets the batches after `flushed`,
/// up to the first that is missing, so always a prefix of those that were applied.
Result<std::vector<LogContents>> read_log(disk::FileSystem& disk, std::span<const std::uint64_t> numbers,
                                          Sequence flushed,
                                          const std::function<void(const LogEntry&)>& visit);

/// Cuts a file that read_log() has read to its sound entries, and makes sure that those are on disk.
Result<LogFile> reopen_log_file(disk::FileSystem& disk, const LogContents& contents);

}  // namespace sibila::store
