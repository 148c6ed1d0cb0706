#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sibila {

/// How many letters must be added, dropped, changed or swapped with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// " Did you mean NAME?" if one of `names` is near, whatever its letter case; or else nothing.
std::string suggestion(std::string_view word, std::span<const std::string> names);

}  // namespace sibila
