#include "storage/folder.h"

#include <fstream>
#include <string>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"

namespace sibila::storage {
namespace {

constexpr const char* kFormatFile = "FORMAT";
constexpr const char* kFormatDraft = "FORMAT.new";
constexpr const char* kStoreFolder = "store";
constexpr std::string_view kFormatName = "sibila";
/// The store has the password hashes.
constexpr mode_t kOwnerOnly = S_IRWXU;

Failure unusable(const std::filesystem::path& path,
                 std::error_code cause = {errno, std::generic_category()}) {
  return fail(ErrorCode::kIo, "Cannot use the data folder {}: {}", path.string(), cause.message());
}

Result<> make_private_folder(const std::filesystem::path& path) {
  if (path.string().starts_with('~'))
    return fail(ErrorCode::kIo, "The data folder {} starts with ~, which only a shell expands",
                path.string());
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return unusable(path, error);
  if (::chmod(path.c_str(), kOwnerOnly) != 0) return unusable(path);
  return {};
}

}  // namespace

Result<Folder> Folder::claim(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) TRY(make_private_folder(path));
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
  TRY(folder.check_unused());
  TRY(folder.begin_making());
  return folder;
}

Result<> Folder::check_holds_database(const std::filesystem::path& path) {
  std::error_code error;
  const auto has = [&](const char* name) { return std::filesystem::exists(path / name, error); };
  if (has(kFormatFile) || (has(kStoreFolder) && !has(kFormatDraft))) return {};
  if (error) return unusable(path, error);
  return fail(ErrorCode::kIo, "{} holds no database{}. A server is cql://HOST", path.string(),
              has(".") ? "" : ": there is no such folder");
}

Result<std::filesystem::path> Folder::set_aside(const std::filesystem::path& path) try {
  namespace fs = std::filesystem;
  const Folder folder = TRY(claim(path));
  int number = 1;
  const auto aside = [&] { return path / fmt::format("set-aside-{}", number); };
  while (fs::exists(aside() / kFormatFile)) ++number;
  if (folder.is_new()) return path / fmt::format("set-aside-{}", number - 1);
  fs::create_directory(aside());
  if (fs::exists(folder.store_path())) fs::rename(folder.store_path(), aside() / kStoreFolder);
  fs::copy_file(path / kFormatFile, aside() / kFormatFile);
  // A store beside a draft is erased, so the move must be on disk first.
  if (::syncfs(folder.descriptor_) != 0) return unusable(path);
  fs::rename(path / kFormatFile, path / kFormatDraft);
  if (::fsync(folder.descriptor_) != 0) return unusable(path);
  return aside();
} catch (const std::filesystem::filesystem_error& error) {
  return unusable(path, error.code());
}

Timestamp Folder::last_written(const std::filesystem::path& path) {
  Timestamp latest = 0;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path / kStoreFolder, absent)) {
    const auto time = std::chrono::file_clock::to_sys(entry.last_write_time(absent)).time_since_epoch();
    if (!absent)
      latest = std::max<Timestamp>(latest, std::chrono::ceil<std::chrono::microseconds>(time).count());
  }
  return latest;
}

Folder::Folder(Folder&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      is_new_(other.is_new_) {}

Folder::~Folder() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::filesystem::path Folder::store_path() const {
  return path_ / kStoreFolder;
}

Result<> Folder::finish_opening() {
  if (std::exchange(is_new_, false)) {
    if (::renameat(descriptor_, kFormatDraft, descriptor_, kFormatFile) != 0 || ::fsync(descriptor_) != 0)
      return unusable(path_);
  }
  // Rights that an operator has given to a group alone are left as they are.
  struct stat store{};
  if (::fstatat(descriptor_, kStoreFolder, &store, 0) == 0 && (store.st_mode & S_IRWXO) != 0 &&
      ::fchmodat(descriptor_, kStoreFolder, kOwnerOnly, 0) != 0)
    log::warning("Every user of this machine can read {}, and only its owner can change that",
                 store_path().string());
  return {};
}

Result<> Folder::check_format() const {
  std::ifstream file(path_ / kFormatFile);
  if (!file) return unusable(path_);
  std::string name;
  int version = 0;
  if (!(file >> name >> version) || name != kFormatName || version < 1) {
    return fail(ErrorCode::kIo, "{} is damaged, or is another program's. Sibila's has the one line `{} {}`",
                (path_ / kFormatFile).string(), kFormatName, kFormatVersion);
  }
  if (version > kFormatVersion) {
    return fail(ErrorCode::kIo,
                "The data folder {} has format {}, and this Sibila reads up to {}: upgrade it",
                path_.string(), version, kFormatVersion);
  }
  return {};
}

Result<> Folder::check_unused() const {
  std::error_code error;
  if (std::filesystem::exists(path_ / kFormatDraft, error)) return {};
  if (std::filesystem::exists(store_path(), error)) {
    return fail(ErrorCode::kIo,
                "{} is missing. If the folder is Sibila's, that file has the one line `{} {}`",
                (path_ / kFormatFile).string(), kFormatName, kFormatVersion);
  }
  for (const auto& entry : std::filesystem::directory_iterator(path_, error)) {
    const std::string name = entry.path().filename();
    if (name == "lost+found") continue;
    return fail(ErrorCode::kIo, "{} is not a Sibila data folder: it holds {}. Name a new or empty folder",
                path_.string(), name);
  }
  if (error) return unusable(path_, error);
  return {};
}

Result<> Folder::begin_making() {
  is_new_ = true;
  // What an interrupted start has left.
  std::error_code error;
  std::filesystem::remove_all(store_path(), error);
  if (error) return unusable(path_, error);
  const std::string text = fmt::format("{} {}\n", kFormatName, kFormatVersion);
  const int file = ::openat(descriptor_, kFormatDraft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  if (file < 0) return unusable(path_);
  const bool written = ::write(file, text.data(), text.size()) == std::ssize(text) && ::fsync(file) == 0;
  const std::error_code cause(errno, std::generic_category());
  ::close(file);
  if (!written) return unusable(path_, cause);
  if (::mkdirat(descriptor_, kStoreFolder, kOwnerOnly) != 0 || ::fsync(descriptor_) != 0)
    return unusable(path_);
  return {};
}

}  // namespace sibila::storage
