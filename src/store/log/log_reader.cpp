#include "store/log/log_reader.h"

#include "store/batch.h"
#include "store/log/log_writer.h"

namespace sibila::store {
namespace {

constexpr std::uint64_t kBytesReadAtOnce = 1 << 20;

/// Reads a file from front to back in large pieces.
class Window {
 public:
  Window(disk::FilePtr file, std::uint64_t size) : file_(std::move(file)), size_(size) {}

  /// The bytes must be in the file. They last until the next call.
  Result<BytesView> read(std::uint64_t offset, std::uint64_t count) {
    if (offset < start_ || offset + count > start_ + bytes_.size()) {
      start_ = offset;
      bytes_.resize(std::max(count, std::min(kBytesReadAtOnce, size_ - offset)));
      disk::Access access;
      TRY(file_->read(start_, bytes_, access));
    }
    return BytesView(bytes_).substr(offset - start_, count);
  }

 private:
  const disk::FilePtr file_;
  const std::uint64_t size_;
  std::uint64_t start_ = 0;
  Bytes bytes_;
};

/// Leaves the synced length at 0 if neither mark is sound.
void read_marks(BytesView header, LogContents& log) {
  for (std::size_t mark = 0; mark < kMarks; ++mark) {
    const std::optional<BytesView> body =
        without_checksum(header.substr(mark * kMarkSector, kMarkSize), log.number);
    const std::uint64_t length = body ? load_big_endian<std::uint64_t>(body->data()) : 0;
    if (length <= log.synced_length) continue;
    log.synced_length = length;
    log.next_mark = (mark + 1) % kMarks;
  }
}

/// The entry after the sound ones, if it is whole.
Result<std::optional<LogEntry>> read_entry(Window& window, const LogContents& log) {
  const std::uint64_t left = log.size - log.sound_length;
  if (left < kEntryHeaderSize) return std::nullopt;
  ByteReader header(TRY(window.read(log.sound_length, kEntryHeaderSize)));
  const auto stored_checksum = header.take_big_endian<std::uint64_t>();
  const Bytes numbers(header.rest());
  const auto size = header.take_big_endian<std::uint64_t>();
  LogEntry entry{header.take_big_endian<Sequence>(), header.take_big_endian<Timestamp>()};
  if (size > left - kEntryHeaderSize) return std::nullopt;
  entry.batch = TRY(window.read(log.sound_length + kEntryHeaderSize, size));
  if (stored_checksum != entry_checksum(numbers, checksum(entry.batch)) || !is_well_formed(entry.batch))
    return std::nullopt;
  return entry;
}

}  // namespace

Result<std::vector<LogContents>> read_log(disk::FileSystem& disk, std::span<const std::uint64_t> numbers,
                                          Sequence flushed,
                                          const std::function<void(const LogEntry&)>& visit) {
  const disk::FileSystem::Sizes sizes = TRY(disk.list());
  std::vector<LogContents> logs;
  Sequence last = flushed;
  for (const std::uint64_t number : numbers) {
    LogContents& log = logs.emplace_back(LogContents{.number = number});
    const std::string name = log_name(number);
    const auto size = sizes.find(name);
    if (size == sizes.end() || size->second < kLogHeaderSize) {
      log.damage = fmt::format("{} is {}", disk.path_of(name), size == sizes.end() ? "missing" : "cut short");
      continue;
    }
    log.size = size->second;
    log.sound_length = kLogHeaderSize;
    Window window(TRY(disk.open(name, disk::FileSystem::Mode::kRead)), log.size);
    read_marks(TRY(window.read(0, kLogHeaderSize)), log);
    while (const std::optional<LogEntry> entry = TRY(read_entry(window, log))) {
      // A power cut may spare the start of one file and not the end of the one before.
      if (entry->sequence > flushed && entry->sequence != last + 1) break;
      if (entry->sequence > flushed) visit(*entry);
      last = std::max(last, entry->sequence);
      log.sound_length += kEntryHeaderSize + entry->batch.size();
      ++log.entries;
    }
    if (log.synced_length == 0) {
      log.damage = fmt::format("{} is damaged in its header", disk.path_of(name));
    } else if (log.sound_length < log.synced_length) {
      log.damage = fmt::format("{} is {} at byte {}, and was synced up to byte {}", disk.path_of(name),
                               log.size < log.synced_length ? "cut short" : "damaged", log.sound_length,
                               log.synced_length);
    }
  }
  return logs;
}

Result<LogFile> reopen_log_file(disk::FileSystem& disk, const LogContents& contents) {
  if (contents.sound_length == 0) {
    LogFile made = TRY(create_log_file(disk, contents.number));
    TRY(disk.sync());
    return made;
  }
  LogFile log{contents.number, TRY(disk.open(log_name(contents.number), disk::FileSystem::Mode::kWrite)),
              contents.sound_length, contents.next_mark};
  if (!contents.damage && contents.size == log.length && contents.synced_length == log.length) return log;

  // Readers are about to see the tail. It is written again, since it may be only in the kernel's cache, where
  // a failed sync has left it marked as clean.
  Window window(log.file, contents.size);
  for (std::uint64_t at = std::max(contents.synced_length, kLogHeaderSize); at < log.length;
       at += kBytesReadAtOnce)
    TRY(log.file->write(at, TRY(window.read(at, std::min(kBytesReadAtOnce, log.length - at)))));
  TRY(log.file->truncate(log.length));
  for (std::size_t i = 0; i < (contents.damage ? kMarks : 1); ++i) {
    TRY(log.file->sync());
    TRY(log.file->write(log.next_mark * kMarkSector, encode_mark(log.number, log.length)));
    log.next_mark = (log.next_mark + 1) % kMarks;
  }
  if (contents.damage) TRY(log.file->sync());
  return log;
}

}  // namespace sibila::store
