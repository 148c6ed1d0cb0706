#pragma once

#include <string>

#include "base/clock.h"
#include "disk/file_system.h"
#include "store/checksum.h"
#include "store/key.h"

/// A file of the log:
///
///     mark  mark  entry...
///
///     mark    synced length  checksum  zeros to the end of its sector
///     entry   checksum  size  sequence  clock  batch
///
/// Numbers take eight bytes, high first. A mark's checksum also covers the file's number.
///
/// After each sync, one of the marks in turn is set to the length that is now on disk. That tells damage from
/// a torn tail: entries that fail before the greater mark had been synced, and entries after it may not have
/// been. The two are in different sectors, and one is written only once the other is synced, so a power cut
/// spoils at most one. It may also leave the marks one sync behind.
namespace sibila::store {

inline constexpr std::size_t kMarkSector = 4096;
inline constexpr std::size_t kMarks = 2;
inline constexpr std::size_t kMarkSize = sizeof(std::uint64_t) + kChecksumSize;
inline constexpr std::size_t kLogHeaderSize = kMarks * kMarkSector;
inline constexpr std::size_t kEntryHeaderSize = 4 * sizeof(std::uint64_t);

inline std::string log_name(std::uint64_t number) {
  return fmt::format("{:06}.log", number);
}

inline Bytes encode_mark(std::uint64_t log, std::uint64_t synced_length) {
  Bytes mark = big_endian(synced_length);
  append_checksum(mark, 0, log);
  return mark;
}

/// Of the three numbers and the batch. The batch's own checksum is taken outside the log's lock.
inline std::uint64_t entry_checksum(BytesView numbers, std::uint64_t batch_checksum) {
  return checksum(numbers, batch_checksum);
}

/// An open file of the log, all of which is synced.
struct LogFile {
  std::uint64_t number = 0;
  disk::FilePtr file;
  std::uint64_t length = kLogHeaderSize;
  /// The one that does not have the greater length.
  std::size_t next_mark = 0;
};

}  // namespace sibila::store
