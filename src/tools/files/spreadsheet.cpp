#include "tools/files/spreadsheet.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/plural.h"
#include "base/text.h"

namespace sibila::tools::files {
namespace {

bool may_start_cell(std::string_view text, std::size_t at) {
  return at == 0 || std::string_view(",;|\t\r\n").contains(text[at - 1]);
}

bool starts_with_operator(std::string_view text) {
  constexpr std::string_view kOperators[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(kOperators, [text](std::string_view sign) { return text.starts_with(sign); });
}

bool could_run(std::string_view text) {
  return starts_with_operator(text) || (!text.empty() && std::string_view("'\"\t\r").contains(text.front()));
}

/// The places, from the last to the first, where a spreadsheet may start a cell that is a formula once quotes
/// and apostrophes are left aside. Those are the text's start, where space is left aside too, and what
/// follows a separator other than the file's own, which the field's quotes protect.
std::vector<std::size_t> formula_starts(std::string_view text, char delimiter) {
  const auto is_among = [](std::string_view all, char one) { return all.contains(one); };
  std::vector<std::size_t> starts;
  bool is_formula = false;
  for (std::size_t at = text.size(); at-- > 1;) {
    if (!is_among("'\"", text[at])) is_formula = starts_with_operator(text.substr(at));
    if (is_formula && text[at - 1] != delimiter && is_among(",;\t\r\n", text[at - 1])) starts.push_back(at);
  }
  const std::size_t first = std::min(text.find_first_not_of(" \t\r\n'\""), text.size());
  if (starts_with_operator(text.substr(first))) starts.push_back(0);
  return starts;
}

}  // namespace

bool FormulaGuard::apply(std::string& text) {
  if (!is_on_) return false;
  const std::vector<std::size_t> starts = formula_starts(text, delimiter_);
  if (starts.empty()) return false;
  std::string guarded;
  std::size_t copied = 0;
  for (const std::size_t start : starts | std::views::reverse) {
    guarded.append(text, copied, start - copied).push_back('\'');
    copied = start;
  }
  text = std::move(guarded.append(text, copied));
  ++cells_guarded_;
  return true;
}

std::string FormulaGuard::undo(std::string_view text, char delimiter) {
  const std::vector<std::size_t> starts = formula_starts(text, delimiter);
  std::string plain;
  std::size_t copied = 0;
  for (const std::size_t start : starts | std::views::reverse) {
    // A formula without its apostrophe shows that the text was never guarded.
    if (text[start] != '\'') return std::string(text);
    plain.append(text, copied, start - copied);
    copied = start + 1;
  }
  return plain.append(text, copied);
}

std::string FormulaGuard::report() const {
  if (cells_guarded_ == 0) return "";
  return fmt::format(
      "Put an apostrophe in {} that a spreadsheet would run as a formula. `sibila import` takes it out "
      "again; for other programs, --raw leaves the text as it is.\n",
      count_of(cells_guarded_, "cell"));
}

bool is_long_number(std::string_view text) {
  constexpr int kDigitsKept = 15;
  return text.find_first_not_of("0123456789-.,") == std::string_view::npos &&
         std::ranges::count_if(text, is_digit) > kDigitsKept;
}

std::string guard_cell(std::string_view text) {
  const bool has_leading_zero = text.size() > 1 && text[0] == '0' && std::ranges::all_of(text, is_digit);
  std::string guarded =
      has_leading_zero || is_long_number(text) || could_run(text) || could_run(trim(text)) ? "'" : "";
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && may_start_cell(text, at) && could_run(text.substr(at))) guarded += '\'';
    guarded += text[at];
  }
  return guarded;
}

std::string unguard_cell(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\'' || !may_start_cell(text, at)) plain += text[at];
  }
  return plain;
}

}  // namespace sibila::tools::files
