#include "node/member_folder.h"

#include <cstring>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "disk/folder.h"

namespace sibila::node {
namespace {

constexpr const char* kOriginFile = "ORIGIN";
constexpr const char* kOriginDraft = "ORIGIN.new";
constexpr const char* kReplaceFile = "REPLACE";

/// Nothing if the file is absent. Its mask says whether it has a time of birth.
std::optional<struct statx> facts_of(const std::filesystem::path& file) {
  struct statx facts{};
  if (::statx(AT_FDCWD, file.c_str(), 0, STATX_BTIME | STATX_MTIME | STATX_INO, &facts) != 0)
    return std::nullopt;
  return facts;
}

std::string inode_text(const struct statx& facts) {
  return fmt::format("inode {}\n", facts.stx_ino);
}

/// The inode serves only where there is no time of birth, since some file systems number theirs at each
/// mount.
std::string origin_text(const struct statx& facts) {
  if ((facts.stx_mask & STATX_BTIME) == 0) return inode_text(facts);
  return fmt::format("born {}.{:09}\n", facts.stx_btime.tv_sec, facts.stx_btime.tv_nsec);
}

/// It ends the reason, if the node ran with that option when it was found unfit.
std::string left_over_note(const std::string& replaces) {
  return fmt::format(", in place of the --replace {} with which it joined", replaces);
}

}  // namespace

Result<> MemberFolder::check_fit(const std::string& replaces) const {
  const std::filesystem::path mark = path_ / kReplaceFile;
  std::error_code error;
  if (!std::filesystem::exists(mark, error)) return {};
  const std::string reason = TRY(read_file(mark));
  if (replaces.empty() || reason.contains(left_over_note(replaces))) {
    return fail(ErrorCode::kConfiguration,
                "{}. That was found at an earlier start; if it no longer holds, delete {}", trim(reason),
                mark.string());
  }
  const std::filesystem::path aside = TRY(disk::Folder::set_aside(path_));
  log::warning("What this folder held is now in {}. Delete that once you do not need it", aside.string());
  if (!std::filesystem::remove(mark, error))
    return fail(ErrorCode::kIo, "Cannot delete {}: {}", mark.string(), error.message());
  return {};
}

void MemberFolder::describe(cluster::Settings& settings) const {
  if (const auto origin = facts_of(path_ / kOriginFile)) {
    const std::string text = read_file(path_ / kOriginFile).value_or("");
    // A newer kernel may tell the time of birth that an older one did not.
    settings.is_folder_copied = text != origin_text(*origin) && text != inode_text(*origin);
  }
  // It is written once, and unlike its birth that time outlives a move to another disk.
  if (const auto format = facts_of(path_ / "FORMAT")) settings.folder_made_at = format->stx_mtime.tv_sec;
}

void MemberFolder::mark_as_original() const {
  const std::filesystem::path draft = path_ / kOriginDraft;
  ::unlink(draft.c_str());
  const int file = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  const std::optional<struct statx> facts = file >= 0 ? facts_of(draft) : std::nullopt;
  const std::string text = facts ? origin_text(*facts) : "";
  // Synced before it is renamed: an empty file after a power cut would make the folder a copy.
  if (!facts || ::write(file, text.data(), text.size()) != std::ssize(text) || ::fsync(file) != 0 ||
      ::rename(draft.c_str(), (path_ / kOriginFile).c_str()) != 0)
    log::warning("Cannot write {}: {}", draft.string(), std::strerror(errno));
  if (file >= 0) ::close(file);
}

void MemberFolder::mark_as_unfit(const Error& reason, const std::string& replaces) const {
  const std::string text = reason.message + (replaces.empty() ? "" : left_over_note(replaces)) + '\n';
  if (const Result<> written = write_file(path_ / kReplaceFile, text); !written)
    log::warning("{}", written.error().message);
}

}  // namespace sibila::node
