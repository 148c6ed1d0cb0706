#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// Station firmware sends requests that are not quite HTTP, and its owners cannot change it.
namespace pulso::http {

/// Where the blank line after the headers ends, if it has come.
std::optional<std::size_t> end_of_head(std::string_view received);

/// Whether a whole request line has come with no HTTP version, in which case no blank line may ever follow.
bool lacks_version(std::string_view received);

/// A request's head as a strict parser takes it. It mends bare line feeds, a missing version, and a target
/// that has spaces or a line break in it, no leading slash, or no '?' before a console's fields.
std::string repair_head(std::string_view head);

}  // namespace pulso::http
