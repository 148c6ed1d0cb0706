#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sibila {

/// These change ASCII letters only, as CQL's rules for names do.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);

/// `text` between two `mark`s, with each `mark` inside it doubled.
std::string quote(std::string_view text, char mark);

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

}  // namespace sibila
