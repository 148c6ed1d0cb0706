#pragma once

#include <string>
#include <string_view>

/// Apostrophes that keep a spreadsheet from running or changing a cell.
namespace sibila::tools::files {

/// Puts one before a formula, and before digits that would be lost. A spreadsheet may part the cells at
/// another separator than the file's, so a formula that follows any separator gets one too.
std::string guard_cell(std::string_view text);
/// The reverse.
std::string unguard_cell(std::string_view text);

/// Whether it is a number with more digits than a spreadsheet keeps.
bool is_long_number(std::string_view text);

}  // namespace sibila::tools::files
