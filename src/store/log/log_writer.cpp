#include "store/log/log_writer.h"

#include <utility>

#include "base/log.h"

namespace sibila::store {
namespace {

/// A buffer that one huge batch has grown past this is given back.
constexpr std::size_t kLargestIdleBuffer = 1 << 20;

Failure refusal_after(const disk::WriteError& error) {
  if (error.is_disk_full)
    return fail(ErrorCode::kIo, "The disk is full, so writes are refused until there is room. Reads go on");
  return fail(ErrorCode::kIo, "Writes are refused until the log can be written. {}", error.message);
}

}  // namespace

Result<LogFile> create_log_file(disk::FileSystem& disk, std::uint64_t number) {
  LogFile log{number, TRY(disk.open(log_name(number), disk::FileSystem::Mode::kCreate))};
  Bytes header;
  for (std::size_t mark = 1; mark <= kMarks; ++mark) {
    header += encode_mark(number, log.length);
    header.resize(mark * kMarkSector);
  }
  TRY(log.file->write(0, header));
  TRY(log.file->sync());
  return log;
}

LogWriter::Tail::Appended LogWriter::Tail::append(const Batch& batch, std::uint64_t batch_checksum) {
  const Appended appended{last() + 1, log_.bytes_appended_};
  char header[kEntryHeaderSize];
  char* const numbers = header + kChecksumSize;
  store_big_endian<std::uint64_t>(numbers, batch.bytes.size());
  store_big_endian(numbers + sizeof(std::uint64_t), appended.sequence);
  store_big_endian(numbers + 2 * sizeof(std::uint64_t), batch.clock);
  store_big_endian(header, entry_checksum({numbers, std::end(header)}, batch_checksum));
  log_.buffer_.append(header, sizeof header).append(batch.bytes);
  log_.bytes_appended_ += batch.bytes.size();
  log_.appended_.store(appended.sequence, std::memory_order_release);
  return appended;
}

Result<> LogWriter::status() const {
  if (!has_failed_) return {};
  const std::lock_guard lock(append_mutex_);
  return status_;
}

Result<> LogWriter::set_status(Result<> status, bool is_final) {
  if (status && !has_failed_) return {};
  const std::lock_guard lock(append_mutex_);
  if (is_failure_final_) return status_;
  if (!status && (status_ || is_final)) log::error("{}", status.error().message);
  if (status && !status_) log::info("The log can be written again");
  is_failure_final_ = is_final;
  has_failed_ = !status;
  return status_ = std::move(status);
}

Result<> LogWriter::write() {
  const Sequence wanted = appended_;
  const std::lock_guard writing(write_mutex_);
  // The thread that it has waited for may have written its batches too.
  if (written_ >= wanted && !has_failed_) return {};
  Sequence through = 0;
  {
    const std::lock_guard lock(append_mutex_);
    if (is_failure_final_) return status_;
    through = appended_;
    if (unwritten_.empty()) unwritten_.swap(buffer_);
    unwritten_ += buffer_;
    buffer_.clear();
  }
  if (unwritten_.empty()) return {};
  if (const auto written = file_.file->write(file_.length, unwritten_); !written)
    return set_status(refusal_after(written.error()));
  file_.length += unwritten_.size();
  bytes_ += unwritten_.size();
  written_ = through;
  unwritten_.clear();
  if (unwritten_.capacity() > kLargestIdleBuffer) unwritten_.shrink_to_fit();
  return set_status({});
}

Result<> LogWriter::sync_file(LogFile& file, std::uint64_t length, Sequence through) {
  if (through == synced_) return {};
  // After a failed sync the kernel may have dropped the pages, and would report the next one as a success.
  if (const Result<> synced = file.file->sync(); !synced)
    return set_status(fail(ErrorCode::kIo, "Writes are refused until a restart. {}", synced.error().message),
                      true);
  // The entries are safe without their mark, which a full disk may refuse. The other mark then still holds.
  if (file.file->write(file.next_mark * kMarkSector, encode_mark(file.number, length)))
    file.next_mark = (file.next_mark + 1) % kMarks;
  synced_ = through;
  return {};
}

Result<> LogWriter::sync() {
  const std::lock_guard syncing(sync_mutex_);
  TRY(write());
  std::unique_lock writing(write_mutex_);
  const std::uint64_t length = file_.length;
  const Sequence through = written_;
  writing.unlock();
  return sync_file(file_, length, through);
}

Result<> LogWriter::switch_to(LogFile next) {
  const std::lock_guard syncing(sync_mutex_);
  std::unique_lock writing(write_mutex_);
  // A failed write may have left whole entries, which must not be in two files.
  TRY(status());
  LogFile previous = std::exchange(file_, std::move(next));
  bytes_ = 0;
  const Sequence through = written_;
  writing.unlock();
  return sync_file(previous, previous.length, through);
}

}  // namespace sibila::store
