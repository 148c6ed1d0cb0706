#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Text for people at a terminal.
namespace sibila::tools {

/// How many cells of a terminal the UTF-8 text takes.
std::size_t display_width(std::string_view text);

/// Such as "2.5 MB".
std::string size_text(std::int64_t bytes);

/// With its control characters spelled out, so that stored text cannot drive the terminal.
std::string printable(std::string_view text, bool keep_line_ends = false);

using TextLines = std::vector<std::vector<std::string>>;
/// With two spaces between the columns, and each line after `indent`. A line may lack its last cells.
std::string aligned(const TextLines& lines, std::string_view indent = "");

}  // namespace sibila::tools
