#include "tools/copy/state.h"

#include <sstream>

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

namespace sibila::tools::copy {
namespace {

/// After it comes a line for each table: its key, and a word for each range. The last line is a checksum.
constexpr std::string_view kStateHeading = "sibila copy state 1\n";
constexpr std::string_view kDone = "done";

std::string checksum_line(std::string_view text) {
  return to_hex(md5(text)) + "\n";
}

}  // namespace

State::State(std::filesystem::path path, std::vector<std::string> keys)
    : path_(std::move(path)), keys_(std::move(keys)), positions_(keys_.size() * kRangesInTable) {
  for (std::size_t i = 0; i < positions_.size(); ++i)
    positions_[i] = TokenRange::numbered(i % kRangesInTable).first;
}

Failure State::unusable() const {
  return fail(ErrorCode::kIo, "Cannot use the state file {}: {}. Name another with --state", path_.string(),
              std::generic_category().message(errno));
}

Result<State::File> State::open_locked(const std::filesystem::path& path) const {
  File file(std::fopen(path.c_str(), "a+e"), std::fclose);
  struct stat opened{};
  struct stat named{};
  if (!file || ::fstat(::fileno(file.get()), &opened) != 0) return unusable();
  if (!S_ISREG(opened.st_mode)) return fail(ErrorCode::kIo, "{} is not a plain file", path.string());
  const bool is_locked = ::flock(::fileno(file.get()), LOCK_EX | LOCK_NB) == 0;
  if (!is_locked && errno != EWOULDBLOCK) return unusable();
  // The lock of a file that has just been replaced is free, and means nothing.
  if (!is_locked || ::stat(path.c_str(), &named) != 0 || named.st_ino != opened.st_ino)
    return fail(ErrorCode::kIo, "Another copy is running with the state file {}", path_.string());
  return file;
}

Result<> State::open() {
  file_ = TRY(open_locked(path_));
  std::string heading(kStateHeading.size(), '\0');
  if (std::fread(heading.data(), 1, heading.size(), file_.get()) > 0) {
    if (heading != kStateHeading)
      return fail(ErrorCode::kIo, "{} is not a copy's state file. Name another with --state", path_.string());
    TRY(parse(TRY(read_file(path_))));
  }
  return save();
}

Result<> State::parse(const std::string& text) {
  const Failure damaged = fail(
      ErrorCode::kIo, "The state file {} is damaged. Delete it, and the copy starts over", path_.string());
  const std::string body = text.substr(0, text.rfind('\n', text.size() - 2) + 1);
  if (text != body + checksum_line(body)) return damaged;
  std::istringstream words(body.substr(kStateHeading.size()));
  for (std::string key, word; words >> key;) {
    const auto table = static_cast<std::size_t>(std::ranges::find(keys_, key) - keys_.begin());
    for (std::size_t range = 0; range < kRangesInTable; ++range) {
      if (!(words >> word)) return damaged;
      const Position position = parse_integer<ring::Token>(word);
      if (!position && word != kDone) return damaged;
      if (table < keys_.size()) advance(table, range, position);
    }
    if (table < keys_.size()) saved_before_ = std::filesystem::last_write_time(path_);
  }
  return {};
}

std::string State::print() const {
  std::string text(kStateHeading);
  for (std::size_t table = 0; table < keys_.size(); ++table) {
    text += keys_[table];
    for (std::size_t range = 0; range < kRangesInTable; ++range) {
      const Position next = position(table, range);
      text.append(" ").append(next ? std::to_string(*next) : kDone);
    }
    text += '\n';
  }
  return text + checksum_line(text);
}

/// The folder is not synced: should the new name be lost, the file before it is as true, if further behind.
Result<> State::save() {
  const std::string draft = path_.string() + ".partial";
  const std::string text = print();
  File file = TRY(open_locked(draft));
  const int descriptor = ::fileno(file.get());
  if (::ftruncate(descriptor, 0) != 0 || std::fputs(text.c_str(), file.get()) == EOF ||
      std::fflush(file.get()) != 0 || ::fsync(descriptor) != 0 ||
      std::rename(draft.c_str(), path_.c_str()) != 0)
    return unusable();
  file_ = std::move(file);
  return {};
}

Result<> State::remove() {
  if (::unlink(path_.c_str()) != 0) return unusable();
  return {};
}

State::Position State::position(std::size_t table, std::size_t range) const {
  const std::lock_guard lock(mutex_);
  return positions_[table * kRangesInTable + range];
}

void State::advance(std::size_t table, std::size_t range, Position position) {
  const std::lock_guard lock(mutex_);
  positions_[table * kRangesInTable + range] = position;
}

}  // namespace sibila::tools::copy
