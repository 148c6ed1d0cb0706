#include "tools/display.h"

#include <algorithm>

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace sibila::tools {
namespace {

template <typename Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  const auto size = static_cast<std::int32_t>(text.size());
  for (std::int32_t next = 0; next < size;) {
    const std::int32_t start = next;
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(text.data(), next, size, character);  // NOLINT(bugprone-inc-dec-in-conditions)
    visit(character, text.substr(start, next - start));
  }
}

}  // namespace

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](UChar32 character, std::string_view) {
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return;
    const std::int32_t east_asian = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += east_asian == U_EA_WIDE || east_asian == U_EA_FULLWIDTH ? 2 : 1;
  });
  return width;
}

std::string size_text(std::int64_t bytes) {
  auto size = static_cast<double>(bytes) / 1000;
  const char* unit = "kMGT";
  for (; size >= 1000 && unit[1] != '\0'; size /= 1000) ++unit;
  return fmt::format("{:.1f} {}B", size, *unit);
}

std::string printable(std::string_view text, bool keep_line_ends) {
  std::string shown;
  for_each_character(text, [&](UChar32 character, std::string_view bytes) {
    if (u_charType(character) != U_CONTROL_CHAR || (keep_line_ends && character == '\n')) {
      shown += bytes;
    } else {
      shown += character == '\n' ? "\\n" : character == '\t' ? "\\t" : fmt::format("\\x{:02x}", character);
    }
  });
  return shown;
}

std::string aligned(const TextLines& lines, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& line : lines) {
    widths.resize(std::max(widths.size(), line.size()));
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], display_width(line[i]));
  }
  std::string text;
  for (const std::vector<std::string>& line : lines) {
    text += indent;
    for (std::size_t i = 0; i < line.size(); ++i)
      text.append(line[i]).append(widths[i] - display_width(line[i]) + 2, ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace sibila::tools
