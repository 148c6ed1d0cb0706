#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "base/bytes.h"
#include "base/result.h"

/// The files of one flat folder: all that the store asks of a disk. Every error names its file.
namespace sibila::disk {

/// How one piece of work may use the disk. For one thread at a time.
struct Access {
  /// A thread that serves many requests must not wait for the disk.
  bool may_block = true;
  /// Set when a read has failed only because it would have waited. Do the work again on a thread that may.
  bool would_block = false;
  /// False for work that reads much, and reads it once.
  bool is_worth_caching = true;
  /// False for work that must first wait for memory, if it meets a value of kLarge bytes.
  bool may_be_large = true;
  /// Set beside `would_block`, if that was the reason.
  bool would_be_large = false;

  static constexpr std::uint64_t kLarge = 1 << 20;

  bool admits(std::uint64_t bytes) const { return bytes < kLarge || may_be_large; }
  Result<> check_size(std::uint64_t bytes) {
    if (admits(bytes)) return {};
    would_be_large = true;
    return refuse();
  }
  Failure refuse() {
    would_block = true;
    return fail(ErrorCode::kIo, "The data is not in memory");
  }
};

struct WriteError : Error {
  bool is_disk_full = false;
};

/// Safe to share between threads.
class File {
 public:
  virtual ~File() = default;

  /// Fills all of `into`, or fails.
  virtual Result<> read(std::uint64_t offset, std::span<char> into, Access& access) const = 0;
  /// A write that fails may have left any part of itself, and may be made again.
  virtual std::expected<void, WriteError> write(std::uint64_t offset, BytesView bytes) = 0;
  virtual Result<> truncate(std::uint64_t size) = 0;
  /// Makes its bytes outlive a power cut; its name needs FileSystem::sync(). After a failure, the bytes that
  /// were written before may never reach the disk, whatever later syncs say.
  virtual Result<> sync() = 0;
  /// A hint that sync() will follow. It does not wait for the disk, and promises nothing.
  virtual void start_sync() {}
};
using FilePtr = std::shared_ptr<File>;

struct Space {
  std::uint64_t free = 0;
  std::uint64_t capacity = 0;
};

/// Safe to share between threads. It must outlive its files.
class FileSystem {
 public:
  using Sizes = std::map<std::string, std::uint64_t, std::less<>>;
  enum class Mode { kRead, kWrite, kCreate };

  virtual ~FileSystem() = default;

  /// kCreate empties a file that exists.
  virtual Result<FilePtr> open(const std::string& name, Mode mode) = 0;
  /// Replaces `to` in one step.
  virtual Result<> rename(const std::string& from, const std::string& to) = 0;
  virtual Result<> remove(const std::string& name) = 0;
  /// Until this, a power cut may undo any of the changes to names, in any order.
  virtual Result<> sync() = 0;

  virtual Result<Sizes> list() const = 0;
  virtual Space space() const = 0;
  /// How many files its user should keep open at most.
  virtual std::size_t open_file_limit() const = 0;
  /// For messages.
  virtual std::string path_of(const std::string& name) const = 0;
};

}  // namespace sibila::disk
