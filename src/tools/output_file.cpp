#include "tools/output_file.h"

#include <cstring>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"

namespace sibila::tools {

Failure cannot(std::string_view verb, const std::filesystem::path& path) {
  return fail(ErrorCode::kIo, "Cannot {} {}: {}", verb, path.string(), std::strerror(errno));
}

Result<OutputFile> OutputFile::create(const std::filesystem::path& path, unsigned permissions) {
  if (path == "-" || path == "/dev/stdout")
    return OutputFile("standard output", "", File(stdout, std::fflush));
  struct stat older{};
  const bool exists = ::stat(path.c_str(), &older) == 0;
  if (exists && !S_ISREG(older.st_mode)) {
    File file(std::fopen(path.c_str(), "wb"), std::fclose);
    if (!file) return cannot("write", path);
    return OutputFile(path, "", std::move(file));
  }
  if (exists && ::access(path.c_str(), W_OK) != 0) return cannot("write", path);
  // A link stays, and what it points to is replaced.
  std::filesystem::path real = exists && is_symlink(path) ? canonical(path) : path;
  std::string draft = real.string() + ".partial-" + to_hex(system_random().uuid().substr(0, 3));
  const int descriptor =
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : permissions);
  if (descriptor < 0) return cannot("write", path);
  if (exists) ::fchmod(descriptor, older.st_mode & 0777);
  return OutputFile(std::move(real), std::move(draft), File(::fdopen(descriptor, "wb"), std::fclose));
}

OutputFile::~OutputFile() {
  if (file_ && !draft_.empty()) ::unlink(draft_.c_str());
}

Result<> OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) return cannot("write", path_);
  return {};
}

Result<> OutputFile::finish() {
  if (std::fflush(file_.get()) != 0) return cannot("write", path_);
  if (draft_.empty()) return {};
  if (::fsync(::fileno(file_.get())) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0)
    return cannot("write", path_);
  draft_.clear();
  const File folder(std::fopen((path_.parent_path() / ".").c_str(), "r"), std::fclose);
  if (!folder || ::fsync(::fileno(folder.get())) != 0) return cannot("write", path_);
  return {};
}

}  // namespace sibila::tools
