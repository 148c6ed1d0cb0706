#include "tabular/csv.h"

#include <algorithm>

#include "base/text.h"

namespace sibila::tabular {
namespace {

constexpr std::size_t kMostFields = 20'000;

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

}  // namespace

/// Gives the place of the line end that ends the record, or of its fault, or the size of the text.
std::size_t CsvRecord::split(std::string_view text, CsvSyntax syntax) {
  fields.clear();
  fault = CsvFault::kNone;
  for (std::size_t at = 0;; ++at) {
    const auto is_in_field = [&] {
      return at < text.size() && text[at] != syntax.delimiter && !ends_line(text[at]);
    };
    if (const std::size_t opening = skip_spaces(text, at, syntax.delimiter);
        text.substr(opening, 1) == "\"") {
      const std::size_t closing = find_closing_quote(text, opening + 1, syntax.take_escape != nullptr);
      fields.push_back({text.substr(opening + 1, closing - opening - 1), true});
      at = skip_spaces(text, std::min(closing + 1, text.size()), syntax.delimiter);
      if (closing == text.size()) fault = CsvFault::kOpenQuote;
      if (is_in_field()) fault = CsvFault::kStrayQuote;
    } else {
      const std::size_t start = at;
      while (is_in_field()) ++at;
      fields.push_back({text.substr(start, at - start), false});
    }
    if (fields.size() > kMostFields) fault = CsvFault::kTooManyFields;
    if (fault != CsvFault::kNone || at == text.size() || ends_line(text[at])) return at;
  }
}

void CsvRecord::unescape(CsvSyntax syntax) {
  unescaped_.clear();
  // Nothing grows, so the views stay good.
  unescaped_.reserve(raw.size());
  for (Field& field : fields) {
    const std::string_view text = field.text;
    if (!(field.is_quoted && text.contains('"')) && !(syntax.take_escape != nullptr && text.contains('\\')))
      continue;
    const std::size_t start = unescaped_.size();
    for (std::size_t at = 0; at < text.size();) {
      if (syntax.take_escape != nullptr && text[at] == '\\') {
        const std::size_t size = syntax.take_escape(text.substr(at), unescaped_);
        if (size == 0) fault = CsvFault::kUnknownEscape;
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
  if (fault != CsvFault::kNone) {
    fields.clear();
    raw = trim(TRY(input.take_line()));
    return true;
  }
  has_line_end = end < input.window().size();
  ends_with_cr = has_line_end && input.window()[end] == '\r';
  raw = TRY(input.take(end + *line_size(input.window().substr(end), true))).substr(0, end);
  unescape(syntax);
  return true;
}

void CsvRecord::parse(std::string_view lines, CsvSyntax syntax) {
  raw = lines.substr(0, split(lines, syntax));
  if (fault == CsvFault::kNone) unescape(syntax);
}

const char* describe(CsvFault fault) {
  switch (fault) {
    case CsvFault::kNone: break;
    case CsvFault::kOpenQuote: return "a quote is opened and never closed";
    case CsvFault::kStrayQuote: return "a quote is left open, or is not doubled inside a field";
    case CsvFault::kUnknownEscape: return "it has a backslash that starts no escape";
    case CsvFault::kTooManyFields: return "it has more than 20,000 fields";
  }
  return nullptr;
}

std::size_t CsvRecord::extent() const {
  std::size_t count = fields.size();
  while (count > 0 && trim(fields[count - 1].text).empty()) --count;
  return count;
}

bool CsvRecord::is_blank() const {
  // DOS ends a file with 0x1A.
  return fault == CsvFault::kNone && std::ranges::all_of(fields, [](const Field& field) {
           return !field.is_quoted && (trim(field.text).empty() || field.text == "\x1A");
         });
}

}  // namespace sibila::tabular
