#include "config_file.h"

#include <sstream>

#include "base/text.h"
#include "base/text_file.h"

namespace sibila::app {
namespace {

/// As trim(), and of no-break spaces too, which come with text that is copied from a web page.
std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  text = trim(text);
  while (text.starts_with(kNoBreakSpace)) text = trim(text.substr(kNoBreakSpace.size()));
  while (text.ends_with(kNoBreakSpace)) text = trim(text.substr(0, text.size() - kNoBreakSpace.size()));
  return text;
}

bool starts_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with(';') || text.starts_with("// ");
}

/// A comment starts a word.
std::string_view without_comment(std::string_view value) {
  for (std::size_t at = 0; at < value.size(); ++at) {
    const bool starts_word = at == 0 || value[at - 1] == ' ' || value[at - 1] == '\t';
    if (starts_word && starts_comment(value.substr(at))) return without_blanks(value.substr(0, at));
  }
  return value;
}

Result<std::string_view> value_in(std::string_view text, std::string_view place) {
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    text = without_comment(text);
    if (text.empty()) return invalid("{}: The value is missing", place);
    return text;
  }
  const std::size_t end = text.find(text.front(), 1);
  if (end == std::string_view::npos) return invalid("{}: The quotes are not closed", place);
  if (const std::string_view rest = without_blanks(text.substr(end + 1));
      !rest.empty() && !starts_comment(rest))
    return invalid("{}: Something follows the quoted value", place);
  return text.substr(1, end - 1);
}

}  // namespace

Result<> read_config_file(const std::string& path, const std::function<Result<>(const ConfigLine&)>& visit) {
  std::istringstream lines(TRY(read_text_file(path)));
  int number = 0;
  for (std::string whole; std::getline(lines, whole);) {
    const std::string place = fmt::format("{}:{}", path, ++number);
    const std::string_view line = without_blanks(whole);
    if (line.empty() || starts_comment(line)) continue;
    const std::size_t sign = line.find_first_of("=:");
    if (sign == std::string_view::npos)
      return invalid("{}: A line is NAME = VALUE, or a comment after #", place);
    TRY(visit({place, without_blanks(line.substr(0, sign)),
               value_in(without_blanks(line.substr(sign + 1)), place)}));
  }
  return {};
}

}  // namespace sibila::app
