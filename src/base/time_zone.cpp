#include "base/time_zone.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string>

namespace sibila {

std::optional<cctz::time_zone> find_time_zone(std::string_view name) {
  // cctz takes a name as a path, and remembers each one that it is asked for, found or not.
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/_+-").contains(static_cast<char>(c));
  };
  if (name.empty() || name[0] < 'A' || name[0] > 'Z' || name.contains("//") ||
      !std::ranges::all_of(name, is_allowed)) {
    return std::nullopt;
  }
  std::error_code ignored;
  const bool exists =
      std::filesystem::is_regular_file(std::filesystem::path("/usr/share/zoneinfo") / name, ignored);
  cctz::time_zone zone;
  if ((!exists && name != "UTC") || !cctz::load_time_zone(std::string(name), &zone)) return std::nullopt;
  return zone;
}

}  // namespace sibila
