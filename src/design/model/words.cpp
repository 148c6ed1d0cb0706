#include "design/model/words.h"

#include <cmath>

#include <fmt/core.h>

#include "base/text.h"
#include "design/model/lists.h"

namespace sibila::design {

std::string listed(std::span<const std::string> parts) {
  if (parts.size() < 2) return join(parts);
  return join(parts.first(parts.size() - 1)) + " and " + parts.back();
}

std::string counted(double count, std::string_view noun) {
  // A rate for each second, times a day, may miss a whole number by its last bit.
  std::string digits = fmt::format("{:.0f}", std::max(0.0, std::ceil(count - 1e-6)));
  const bool is_one = digits == "1";
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return fmt::format("{} {}{}", digits, noun, is_one ? "" : "s");
}

std::string describe_bytes(double bytes) {
  if (bytes < 1e3) return counted(bytes, "byte");
  if (bytes < 1e6) return fmt::format("{:.0f} kB", bytes / 1e3);
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

std::string describe_seconds(std::int64_t seconds) {
  for (const auto& [length, unit] : {std::pair(86400, "day"), {3600, "hour"}, {60, "minute"}}) {
    if (seconds % length == 0) return counted(static_cast<double>(seconds) / length, unit);
  }
  return counted(static_cast<double>(seconds), "second");
}

std::string unused_name(const std::string& wanted, const Names& taken) {
  std::string name = wanted;
  for (int number = 2; has(taken, name); ++number) name = fmt::format("{}_{}", wanted, number);
  return name;
}

std::string table_name(std::string_view wanted, const Names& taken) {
  constexpr std::size_t kLongest = 48;
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string name;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const char c = wanted[i];
    const bool is_kept = is_capital(c) || is_small(c) || is_digit(c);
    const bool starts_word =
        i > 0 && is_capital(c) &&
        (!is_capital(wanted[i - 1]) || (i + 2 < wanted.size() && is_small(wanted[i + 1])));
    if ((starts_word || !is_kept) && !name.empty() && !name.ends_with('_')) name += '_';
    if (is_kept) name += c;
  }
  const std::string whole = name.empty() ? "query" : to_lower(name);
  name = whole.substr(0, kLongest);
  for (int number = 2; has(taken, name); ++number) {
    const std::string suffix = fmt::format("_{}", number);
    name = whole.substr(0, kLongest - suffix.size()) + suffix;
  }
  return name;
}

}  // namespace sibila::design
