#include "tools/files/spreadsheet.h"

#include <algorithm>

#include "base/text.h"

namespace sibila::tools::files {
namespace {

bool may_start_cell(std::string_view text, std::size_t at) {
  return at == 0 || std::string_view(",;|\t\r\n").contains(text[at - 1]);
}

bool could_run(std::string_view text) {
  constexpr std::string_view kStarts[] = {"=", "+", "-", "@", "'", "\"", "\t", "\r", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(kStarts, [text](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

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
