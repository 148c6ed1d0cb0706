#include "base/file.h"

#include <fstream>
#include <iterator>

#include <sys/resource.h>

namespace sibila {

Result<std::string> read_file(const std::filesystem::path& path) try {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category());
  return std::string(std::istreambuf_iterator<char>(file), {});
} catch (const std::system_error& error) {
  return fail(ErrorCode::kIo, "Cannot read {}: {}", path.string(), error.code().message());
}

Result<> write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (file << bytes << std::flush) return {};
  return fail(ErrorCode::kIo, "Cannot write {}: {}", path.string(), std::generic_category().message(errno));
}

void allow_many_files() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace sibila
