#pragma once

#include <string_view>

namespace sibila::types {

/// The ASCII that stands for a Latin letter, a digit or a sign, as "ss" does for "ß". Empty for any other.
std::string_view ascii_for(char16_t character);

}  // namespace sibila::types
