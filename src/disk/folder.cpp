#include "disk/folder.h"

#include <fstream>
#include <string>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"

namespace sibila::disk {
namespace {

constexpr const char* kFormatFile = "FORMAT";
constexpr const char* kFormatDraft = "FORMAT.new";
constexpr const char* kStoreFolder = "store";
constexpr const char* kNextFormatFile = "FORMAT.next";
constexpr const char* kStoreBeingBuilt = "store.building";
constexpr const char* kBuiltStore = "store.built";
constexpr std::string_view kFormatName = "sibila";
/// The store has the password hashes.
constexpr mode_t kOwnerOnly = S_IRWXU;

Failure unusable(const std::filesystem::path& path,
                 std::error_code cause = {errno, std::generic_category()}) {
  return fail(ErrorCode::kIo, "Cannot use the data folder {}: {}", path.string(), cause.message());
}

bool is_present(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable);
}

/// For advice on a FORMAT file that is lost. Only a store of format 1 has a file of that name.
int likely_format(const std::filesystem::path& store) {
  return is_present(store / "CURRENT") ? 1 : kFormatVersion;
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

Result<Folder> Folder::lock(const std::filesystem::path& path, int kind) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return unusable(path);
  Folder folder(path, descriptor);
  if (::flock(descriptor, kind | LOCK_NB) == 0) return folder;
  if (errno != EWOULDBLOCK) return unusable(path);
  return fail(ErrorCode::kIo, "The data folder {} is in use by another process", path.string());
}

Result<Folder> Folder::claim(const std::filesystem::path& path) {
  if (!is_present(path)) TRY(make_private_folder(path));
  Folder folder = TRY(lock(path, LOCK_EX));
  if (::access(path.c_str(), R_OK | W_OK | X_OK) != 0) return unusable(path);
  if (!is_present(path / kFormatFile)) {
    TRY(folder.check_unused());
    TRY(folder.begin_making());
    return folder;
  }
  TRY(folder.read_format());
  TRY(folder.format_ < kFormatVersion ? folder.abandon_upgrade() : folder.replace_old_store());
  return folder;
}

Result<Folder> Folder::claim_to_read(const std::filesystem::path& path) {
  TRY(check_holds_database(path));
  Folder folder = TRY(lock(path, LOCK_SH));
  if (!is_present(path / kFormatFile)) TRY(folder.check_unused());
  TRY(folder.read_format());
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

Folder::Folder(Folder&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      format_(other.format_),
      is_new_(other.is_new_) {}

Folder::~Folder() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::filesystem::path Folder::store_path() const {
  // Only a reader finds it, after an upgrade that was interrupted in its last step.
  if (format_ == kFormatVersion && is_present(path_ / kBuiltStore)) return path_ / kBuiltStore;
  return path_ / kStoreFolder;
}

Result<> Folder::finish_opening() {
  if (std::exchange(is_new_, false)) TRY(rename(kFormatDraft, kFormatFile));
  // Rights that an operator has given to a group alone are left as they are.
  struct stat store{};
  if (::fstatat(descriptor_, kStoreFolder, &store, 0) == 0 && (store.st_mode & S_IRWXO) != 0 &&
      ::fchmodat(descriptor_, kStoreFolder, kOwnerOnly, 0) != 0)
    log::warning("Every user of this machine can read {}, and only its owner can change that",
                 store_path().string());
  return {};
}

Result<> Folder::read_format() {
  std::ifstream file(path_ / kFormatFile);
  if (!file) return unusable(path_);
  std::string name;
  if (!(file >> name >> format_) || name != kFormatName || format_ < 1) {
    return fail(ErrorCode::kIo, "{} is damaged, or is another program's. Sibila's has the one line `{} {}`",
                (path_ / kFormatFile).string(), kFormatName, likely_format(store_path()));
  }
  if (format_ > kFormatVersion) {
    return fail(ErrorCode::kIo,
                "The data folder {} has format {}, and this Sibila reads up to {}: upgrade it",
                path_.string(), format_, kFormatVersion);
  }
  return {};
}

Result<> Folder::check_unused() const {
  if (is_present(path_ / kFormatDraft)) return {};
  if (is_present(store_path())) {
    return fail(ErrorCode::kIo,
                "{} is missing. If the folder is Sibila's, that file has the one line `{} {}`",
                (path_ / kFormatFile).string(), kFormatName, likely_format(store_path()));
  }
  std::error_code error;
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
  TRY(remove(kStoreFolder));
  TRY(write_format(kFormatDraft));
  if (::mkdirat(descriptor_, kStoreFolder, kOwnerOnly) != 0 || ::fsync(descriptor_) != 0)
    return unusable(path_);
  return {};
}

Result<std::filesystem::path> Folder::begin_upgrade() {
  struct stat old{};
  if (::fstatat(descriptor_, kStoreFolder, &old, 0) != 0 ||
      ::mkdirat(descriptor_, kStoreBeingBuilt, kOwnerOnly) != 0)
    return unusable(path_);
  // Rights that an operator has given to a group pass to the new store, if this user may give them.
  if ((old.st_mode & S_IRWXG) != 0 && (old.st_mode & S_IRWXO) == 0 &&
      ::fchownat(descriptor_, kStoreBeingBuilt, static_cast<uid_t>(-1), old.st_gid, 0) == 0 &&
      ::fchmodat(descriptor_, kStoreBeingBuilt, kOwnerOnly | (old.st_mode & (S_IRWXG | S_ISGID)), 0) != 0)
    return unusable(path_);
  return path_ / kStoreBeingBuilt;
}

Result<> Folder::prepare_upgrade() {
  // A member takes that file's time for the folder's age.
  struct stat old{};
  if (::fstatat(descriptor_, kFormatFile, &old, 0) != 0) return unusable(path_);
  TRY(write_format(kNextFormatFile, old.st_mtim));
  return rename(kStoreBeingBuilt, kBuiltStore);
}

Result<> Folder::commit_upgrade() {
  TRY(rename(kNextFormatFile, kFormatFile));
  format_ = kFormatVersion;
  return replace_old_store();
}

Result<> Folder::abandon_upgrade() {
  for (const char* name : {kStoreBeingBuilt, kBuiltStore, kNextFormatFile}) TRY(remove(name));
  return {};
}

Result<> Folder::replace_old_store() const {
  if (!is_present(path_ / kBuiltStore)) return {};
  // The process that changed FORMAT may have been killed before it synced that.
  if (::fsync(descriptor_) != 0) return unusable(path_);
  TRY(remove(kStoreFolder));
  return rename(kBuiltStore, kStoreFolder);
}

Result<> Folder::write_format(const char* name, std::optional<timespec> modified_at) const {
  const std::string text = fmt::format("{} {}\n", kFormatName, kFormatVersion);
  const int file = ::openat(descriptor_, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
  if (file < 0) return unusable(path_);
  constexpr timespec kUnchanged{.tv_nsec = UTIME_OMIT};
  const timespec times[] = {kUnchanged, modified_at.value_or(kUnchanged)};
  const bool written = ::write(file, text.data(), text.size()) == std::ssize(text) &&
                       ::futimens(file, times) == 0 && ::fsync(file) == 0;
  const std::error_code cause(errno, std::generic_category());
  ::close(file);
  if (!written) return unusable(path_, cause);
  return {};
}

Result<> Folder::rename(const char* from, const char* to) const {
  if (::renameat(descriptor_, from, descriptor_, to) != 0 || ::fsync(descriptor_) != 0)
    return unusable(path_);
  return {};
}

Result<> Folder::remove(const char* name) const {
  std::error_code error;
  const std::uintmax_t removed = std::filesystem::remove_all(path_ / name, error);
  if (error) return unusable(path_, error);
  if (removed > 0 && ::fsync(descriptor_) != 0) return unusable(path_);
  return {};
}

}  // namespace sibila::disk
