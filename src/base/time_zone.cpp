#include "base/time_zone.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <string>

namespace sibila {

std::optional<cctz::time_zone> find_time_zone(std::string_view name) {
  // Spares a look at the disk for each of many rows in the same few zones.
  thread_local std::map<std::string, cctz::time_zone, std::less<>> found;
  if (const auto known = found.find(name); known != found.end()) return known->second;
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
  return found[std::string(name)] = zone;
}

}  // namespace sibila
