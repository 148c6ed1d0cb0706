#pragma once

#include <concepts>
#include <string>

#include <fmt/format.h>

namespace sibila {

/// "1 row", "2 rows".
std::string count_of(std::integral auto count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace sibila
