#include "storage/folder.h"

#include <fstream>
#include <string>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sibila::storage {
namespace {

constexpr const char* kFormatFile = "FORMAT";
/// Renamed to kFormatFile once it is whole.
constexpr const char* kFormatDraft = "FORMAT.new";
constexpr std::string_view kFormatName = "sibila";

Failure unusable(const std::filesystem::path& path,
                 std::error_code cause = {errno, std::generic_category()}) {
  return fail(ErrorCode::kIo, "Cannot use the data folder {}: {}", path.string(), cause.message());
}

}  // namespace

Result<Folder> Folder::claim(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return unusable(path, error);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return unusable(path);
  Folder folder(path, descriptor);
  if (::access(path.c_str(), R_OK | W_OK | X_OK) != 0) return unusable(path);
  if (::flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return unusable(path);
    return fail(ErrorCode::kIo, "The data folder {} is in use by another process", path.string());
  }
  if (std::filesystem::exists(path / kFormatFile, error)) {
    TRY(folder.check_format());
    return folder;
  }
  for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
    const std::string name = entry.path().filename();
    if (name == "lost+found" || name == kFormatDraft) continue;
    return fail(ErrorCode::kIo, "{} is not a Sibila data folder: it holds {}. Name a new or empty folder",
                path.string(), name);
  }
  if (error) return unusable(path, error);
  TRY(folder.write_format());
  return folder;
}

Folder::Folder(Folder&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

Folder::~Folder() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Result<> Folder::check_format() const {
  std::ifstream file(path_ / kFormatFile);
  if (!file) return unusable(path_);
  std::string name;
  int version = 0;
  if (!(file >> name >> version) || name != kFormatName || version < 1) {
    return fail(ErrorCode::kIo, "{} is not a Sibila data folder: its {} file is another program's",
                path_.string(), kFormatFile);
  }
  if (version > kFormatVersion) {
    return fail(ErrorCode::kIo,
                "The data folder {} has format {}, and this Sibila reads up to {}: upgrade it",
                path_.string(), version, kFormatVersion);
  }
  return {};
}

Result<> Folder::write_format() const {
  const std::string text = fmt::format("{} {}\n", kFormatName, kFormatVersion);
  const int file = ::openat(descriptor_, kFormatDraft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  if (file < 0) return unusable(path_);
  const bool written = ::write(file, text.data(), text.size()) == std::ssize(text) && ::fsync(file) == 0;
  const std::error_code cause(errno, std::generic_category());
  ::close(file);
  if (!written) return unusable(path_, cause);
  if (::renameat(descriptor_, kFormatDraft, descriptor_, kFormatFile) != 0) return unusable(path_);
  if (::mkdirat(descriptor_, "store", 0755) != 0 || ::fsync(descriptor_) != 0) return unusable(path_);
  return {};
}

}  // namespace sibila::storage
