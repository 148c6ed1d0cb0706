#include "disk/real_file_system.h"

#include <algorithm>
#include <system_error>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

namespace sibila::disk {
namespace {

Failure cannot(std::string_view verb, std::string_view path, int cause = errno) {
  return fail(ErrorCode::kIo, "Cannot {} {}: {}", verb, path, std::generic_category().message(cause));
}

class RealFile final : public File {
 public:
  RealFile(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  ~RealFile() override { ::close(descriptor_); }

  Result<> read(std::uint64_t offset, std::span<char> into, Access& access) const override {
    while (!into.empty()) {
      const iovec buffer{into.data(), into.size()};
      // With RWF_NOWAIT the kernel gives only what is in its own cache.
      const ssize_t count =
          ::preadv2(descriptor_, &buffer, 1, static_cast<off_t>(offset), access.may_block ? 0 : RWF_NOWAIT);
      if (count <= 0 && !access.may_block) return access.refuse();
      if (count == 0) return fail(ErrorCode::kIo, "{} is damaged: it ends at byte {}", path_, offset);
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) return cannot("read", path_);
      offset += static_cast<std::uint64_t>(count);
      into = into.subspan(static_cast<std::size_t>(count));
    }
    return {};
  }

  std::expected<void, WriteError> write(std::uint64_t offset, BytesView bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) {
        const int cause = errno;
        return std::unexpected(
            WriteError{cannot("write", path_, cause).error(), cause == ENOSPC || cause == EDQUOT});
      }
      offset += static_cast<std::uint64_t>(count);
      bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return {};
  }

  Result<> truncate(std::uint64_t size) override {
    if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) return cannot("shorten", path_);
    return {};
  }

  Result<> sync() override {
    if (::fdatasync(descriptor_) != 0) return cannot("sync", path_);
    return {};
  }

  // Without a flag that waits, this leaves any error for sync() to report.
  void start_sync() override { ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

 private:
  const int descriptor_;
  const std::string path_;
};

class RealFileSystem final : public FileSystem {
 public:
  RealFileSystem(int descriptor, std::filesystem::path folder)
      : descriptor_(descriptor), folder_(std::move(folder)) {}
  ~RealFileSystem() override { ::close(descriptor_); }

  Result<FilePtr> open(const std::string& name, Mode mode) override {
    const int flags = mode == Mode::kRead    ? O_RDONLY
                      : mode == Mode::kWrite ? O_RDWR
                                             : O_RDWR | O_CREAT | O_TRUNC;
    std::string path = path_of(name);
    const int file = ::openat(descriptor_, name.c_str(), flags | O_CLOEXEC, 0644);
    if (file < 0) return cannot("open", path);
    return std::make_shared<RealFile>(file, std::move(path));
  }

  Result<> rename(const std::string& from, const std::string& to) override {
    const std::string path = path_of(from);
    if (::renameat(descriptor_, from.c_str(), descriptor_, to.c_str()) != 0) return cannot("rename", path);
    return {};
  }

  Result<> remove(const std::string& name) override {
    const std::string path = path_of(name);
    if (::unlinkat(descriptor_, name.c_str(), 0) != 0) return cannot("remove", path);
    return {};
  }

  Result<> sync() override {
    if (::fsync(descriptor_) != 0) return cannot("sync", folder_.native());
    return {};
  }

  Result<Sizes> list() const override try {
    Sizes sizes;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      if (entry.is_regular_file()) sizes[entry.path().filename()] = entry.file_size();
    }
    return sizes;
  } catch (const std::filesystem::filesystem_error& error) {
    return cannot("list", folder_.native(), error.code().value());
  }

  Space space() const override {
    struct statvfs volume{};
    // Some network file systems do not say.
    if (::fstatvfs(descriptor_, &volume) != 0 || volume.f_blocks == 0) return {UINT64_MAX, UINT64_MAX};
    return {volume.f_bavail * volume.f_frsize, volume.f_blocks * volume.f_frsize};
  }

  /// The rest are for sockets, and for the program that embeds the database.
  std::size_t open_file_limit() const override {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    return std::min<std::size_t>(limit.rlim_cur / 4, 1 << 16);
  }

  std::string path_of(const std::string& name) const override { return folder_ / name; }

 private:
  const int descriptor_;
  const std::filesystem::path folder_;
};

}  // namespace

Result<std::unique_ptr<FileSystem>> open_real_file_system(const std::filesystem::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return cannot("open", folder.native());
  return std::make_unique<RealFileSystem>(descriptor, folder);
}

}  // namespace sibila::disk
