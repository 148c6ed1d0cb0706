#include "tools/files/csv.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"

namespace sibila::tools::files {
namespace {

/// Twice the columns that a table may have.
constexpr std::size_t kMostFields = 20'000;

bool ends_line(char c) {
  return c == '\n' || c == '\r';
}

std::size_t skip_spaces(std::string_view text, std::size_t at, char delimiter) {
  while (at < text.size() && text[at] == ' ' && delimiter != ' ') ++at;
  return at;
}

/// The size of the text if there is none.
std::size_t find_closing_quote(std::string_view text, std::size_t at, bool has_backslashes) {
  for (; at < text.size(); ++at) {
    if (has_backslashes && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      if (text.substr(at + 1, 1) != "\"") return at;
      ++at;
    }
  }
  return text.size();
}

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

}  // namespace

/// Gives the place of the line end that ends the record, or of its fault, or the size of the text.
std::size_t CsvRecord::split(std::string_view text, CsvSyntax syntax) {
  fields.clear();
  fault = nullptr;
  for (std::size_t at = 0;; ++at) {
    const auto is_in_field = [&] {
      return at < text.size() && text[at] != syntax.delimiter && !ends_line(text[at]);
    };
    if (const std::size_t opening = skip_spaces(text, at, syntax.delimiter);
        text.substr(opening, 1) == "\"") {
      const std::size_t closing = find_closing_quote(text, opening + 1, syntax.has_backslashes);
      fields.push_back({text.substr(opening + 1, closing - opening - 1), true});
      at = skip_spaces(text, std::min(closing + 1, text.size()), syntax.delimiter);
      if (closing == text.size()) fault = "a quote is opened and never closed";
      if (is_in_field())
        fault = "a quote is left open, or is not doubled inside a field; for \\\", give --dialect cqlsh";
    } else {
      const std::size_t start = at;
      while (is_in_field()) ++at;
      fields.push_back({text.substr(start, at - start), false});
    }
    if (fields.size() > kMostFields) fault = "it has more than 20,000 fields";
    if (fault != nullptr || at == text.size() || ends_line(text[at])) return at;
  }
}

void CsvRecord::unescape(CsvSyntax syntax) {
  unescaped_.clear();
  // Nothing grows, so the views stay good.
  unescaped_.reserve(raw.size());
  for (Field& field : fields) {
    const std::string_view text = field.text;
    if (!(field.is_quoted && text.contains('"')) && !(syntax.has_backslashes && text.contains('\\')))
      continue;
    const std::size_t start = unescaped_.size();
    for (std::size_t at = 0; at < text.size();) {
      if (syntax.has_backslashes && text[at] == '\\') {
        const std::size_t size = take_cqlsh_escape(text.substr(at), unescaped_);
        if (size == 0)
          fault = "it has a backslash that cqlsh would not write; if that is text, give --dialect standard";
        at += std::max<std::size_t>(size, 1);
      } else {
        unescaped_ += text[at];
        at += field.is_quoted && text[at] == '"' ? 2 : 1;
      }
    }
    field.text = std::string_view(unescaped_).substr(start);
  }
}

Result<bool> CsvRecord::read(TextInput& input, CsvSyntax syntax) {
  std::size_t end = split(input.window(), syntax);
  // The byte after a CR may be its LF.
  while (end + 1 >= input.window().size() && !input.is_window_last()) {
    TRY(input.grow());
    end = split(input.window(), syntax);
  }
  if (input.window().empty()) return false;
  line = input.line();
  if (fault != nullptr) {
    fields.clear();
    raw = trim(TRY(input.take_line()));
    return true;
  }
  raw = TRY(input.take(end + *line_size(input.window().substr(end), true))).substr(0, end);
  unescape(syntax);
  return true;
}

std::size_t CsvRecord::extent() const {
  std::size_t count = fields.size();
  while (count > 0 && trim(fields[count - 1].text).empty()) --count;
  return count;
}

bool CsvRecord::is_blank() const {
  // DOS ends a file with 0x1A.
  return fault == nullptr && std::ranges::all_of(fields, [](const Field& field) {
           return !field.is_quoted && (trim(field.text).empty() || field.text == "\x1A");
         });
}

Backslashes judge_backslashes(std::string_view lines, char delimiter) {
  bool is_in_quotes = false;
  bool has_unquoted_escape = false;
  std::string meanings;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const auto is_edge = [&](std::size_t place) {
      return place >= lines.size() || lines[place] == delimiter || ends_line(lines[place]);
    };
    if (lines[at] == '\\') {
      const std::size_t size = take_cqlsh_escape(lines.substr(at), meanings);
      if (size == 0) return Backslashes::kPlain;
      has_unquoted_escape |= !is_in_quotes;
      at += size - 1;
    } else if (lines[at] == '"') {
      if (!is_edge(is_in_quotes ? at + 1 : at - 1)) return Backslashes::kPlain;
      is_in_quotes = !is_in_quotes;
    } else if (is_in_quotes && ends_line(lines[at])) {
      return Backslashes::kPlain;
    }
  }
  // cqlsh ends its lines with CRLF. An export of ours does not, and quotes each field that has a backslash.
  if (lines.contains("\r\n")) return Backslashes::kFromCqlsh;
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
