#include "tools/files/csv.h"

#include <algorithm>

#include "base/bytes.h"
#include "tabular/words.h"

namespace sibila::tools::files {
namespace {

using tabular::ends_line;

/// COPY TO spells a text's backslashes and control characters as Python does, and then doubles each of those
/// backslashes. Gives the size of such an escape at the start of `text`, or 0, and appends what it means.
std::size_t take_cqlsh_escape(std::string_view text, std::string& out) {
  constexpr std::pair<std::string_view, char> kEscapes[] = {
      {R"(\")", '"'}, {R"(\\\\)", '\\'}, {R"(\\n)", '\n'}, {R"(\\r)", '\r'}, {R"(\\t)", '\t'}};
  for (const auto& [escape, meaning] : kEscapes) {
    if (!text.starts_with(escape)) continue;
    out += meaning;
    return escape.size();
  }
  const std::optional<Bytes> code = text.starts_with(R"(\\x)") ? from_hex(text.substr(3, 2)) : std::nullopt;
  if (!code || code->empty()) return 0;
  const auto byte = static_cast<unsigned char>(code->front());
  if (byte >= 0x20 && (byte < 0x7F || byte > 0xA0)) return 0;
  out.append(byte < 0x80 ? "" : "\xC2").append(*code);
  return 5;
}

/// Whether the backslash at `at` could begin a path of Windows: \\nas, or C:\\temp as programs double it.
bool starts_path(std::string_view lines, std::size_t at) {
  const auto is_word = [&](std::size_t place) {
    return place < lines.size() && (tabular::is_letter(lines[place]) || is_digit(lines[place]));
  };
  if (!is_word(at + 2) || !is_word(at + 3)) return false;
  if (at == 0 || std::string_view(",;|\t\r\n\"' =(").contains(lines[at - 1])) return true;
  return lines[at - 1] == ':' && is_word(at - 2) && !is_word(at - 3);
}

}  // namespace

tabular::CsvSyntax csv_syntax(char delimiter, bool is_from_cqlsh) {
  return {delimiter, is_from_cqlsh ? take_cqlsh_escape : nullptr};
}

Backslashes judge_backslashes(std::string_view lines, char delimiter) {
  bool is_in_quotes = false;
  bool has_unquoted_escape = false;
  bool is_in_path = false;
  bool has_escape_outside_path = false;
  std::string meanings;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const auto is_edge = [&](std::size_t place) {
      return place >= lines.size() || lines[place] == delimiter || ends_line(lines[place]);
    };
    if (is_edge(at)) is_in_path = false;
    if (lines[at] == '\\') {
      const std::size_t size = take_cqlsh_escape(lines.substr(at), meanings);
      if (size == 0) return Backslashes::kPlain;
      has_unquoted_escape |= !is_in_quotes;
      is_in_path |= starts_path(lines, at);
      has_escape_outside_path |= !is_in_path;
      at += size - 1;
    } else if (lines[at] == '"') {
      if (!is_edge(is_in_quotes ? at + 1 : at - 1)) return Backslashes::kPlain;
      is_in_quotes = !is_in_quotes;
    } else if (is_in_quotes && ends_line(lines[at])) {
      return Backslashes::kPlain;
    }
  }
  // cqlsh ends its lines with CRLF, but so does Windows. An export of ours does not, and quotes each field
  // that has a backslash.
  if (lines.contains("\r\n"))
    return has_escape_outside_path ? Backslashes::kFromCqlsh : Backslashes::kUnclear;
  return has_unquoted_escape ? Backslashes::kUnclear : Backslashes::kPlain;
}

void append_csv_field(std::string& out, std::string_view text, char delimiter, bool is_quoted) {
  const auto is_special = [delimiter](char c) {
    return c == delimiter || c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20;
  };
  if (is_quoted || text.starts_with(' ') || text.ends_with(' ') || text.starts_with("\uFEFF") ||
      std::ranges::any_of(text, is_special)) {
    out += quote(text, '"');
  } else {
    out += text;
  }
}

}  // namespace sibila::tools::files
