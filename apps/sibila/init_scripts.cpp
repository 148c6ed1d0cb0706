#include "init_scripts.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/file.h"
#include "base/text.h"
#include "base/text_file.h"

namespace sibila::app {
namespace {

bool is_digit(char character) {
  return std::isdigit(static_cast<unsigned char>(character)) != 0;
}

/// Of a name in lower case. Flyway undoes with U2__name.cql, and golang-migrate with 2_name.down.cql.
bool is_migration(const std::filesystem::path& name) {
  const std::string stem = name.stem();
  const bool undoes =
      stem.ends_with(".down") || (stem.starts_with('u') && is_digit(stem[1]) && stem.contains("__"));
  return (name.extension() == ".cql" || name.extension() == ".sql") && !undoes && !stem.starts_with('.');
}

/// The numbers of its version, so that V2 comes before V2.1 and V10, and then the name. Those without a
/// version, as Flyway's R__name.cql, come last.
auto rank_of(const std::filesystem::path& path) {
  const std::string name = to_lower(path.filename().string());
  const std::string_view version = std::string_view(name).substr(0, name.find("__"));
  std::vector<std::pair<std::size_t, std::string>> numbers;
  for (auto at = std::ranges::find_if(version, is_digit); at != version.end() && is_digit(*at);) {
    const auto end = std::find_if_not(at, version.end(), is_digit);
    const std::string digits(std::find_if(at, end, [](char digit) { return digit != '0'; }), end);
    numbers.emplace_back(digits.size(), digits);
    at = end == version.end() ? end : end + 1;
  }
  return std::tuple(numbers.empty(), numbers, name);
}

Result<std::vector<std::filesystem::path>> migrations_in(const std::string& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (is_migration(to_lower(entry.path().filename().string()))) files.push_back(entry.path());
  }
  if (error) return fail(ErrorCode::kIo, "Cannot list {}: {}", folder, error.message());
  if (files.empty()) return invalid("{} has no .cql or .sql file", folder);
  std::ranges::sort(files, {}, rank_of);
  return files;
}

}  // namespace

Result<std::vector<InitScript>> read_init_scripts(std::span<const std::string> paths) {
  std::vector<InitScript> scripts;
  for (const std::string& path : paths) {
    std::error_code unreadable;  // Reading it says why.
    const bool is_folder = std::filesystem::is_directory(path, unreadable);
    for (const std::filesystem::path& file :
         is_folder ? TRY(migrations_in(path)) : std::vector<std::filesystem::path>{path})
      scripts.push_back({file, TRY(to_utf8(TRY(read_file(file)), file.string()))});
  }
  return scripts;
}

}  // namespace sibila::app
