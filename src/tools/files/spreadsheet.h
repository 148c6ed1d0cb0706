#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Apostrophes that keep a spreadsheet from running or changing a cell. A spreadsheet may part the cells at
/// another separator than the file's, so what follows any separator inside a text counts as a cell too.
namespace sibila::tools::files {

/// What all CSV gets by default: an apostrophe before each formula, and no other change.
///
/// It can be undone exactly, because a formula that has apostrophes before it already gets one more.
class FormulaGuard {
 public:
  FormulaGuard(bool is_on, char delimiter) : is_on_(is_on), delimiter_(delimiter) {}

  /// True if it has changed the text. The field must then be in quotes: an import undoes no other, and so
  /// leaves alone the apostrophes in other programs' files.
  bool apply(std::string& text);
  static std::string undo(std::string_view text, char delimiter);

  /// A line that tells what it has done, or nothing.
  std::string report() const;

 private:
  bool is_on_;
  char delimiter_;
  std::uint64_t cells_guarded_ = 0;
};

/// What `export --spreadsheet` does: an apostrophe before a formula, before an apostrophe or a quote, and
/// before digits that would be lost.
std::string guard_cell(std::string_view text);
/// The reverse.
std::string unguard_cell(std::string_view text);

/// Whether it is a number with more digits than a spreadsheet keeps.
bool is_long_number(std::string_view text);

}  // namespace sibila::tools::files
