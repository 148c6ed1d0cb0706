#include "design/sql/tokens.h"

#include <algorithm>

#include "base/text.h"

namespace sibila::design {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || (c & 0x80) != 0;
}

std::size_t quote_end(std::string_view text, std::size_t opening, bool has_escapes) {
  const char mark = text[opening];
  for (std::size_t i = opening + 1; i < text.size(); ++i) {
    const bool is_doubled = text[i] == mark && i + 1 < text.size() && text[i + 1] == mark;
    if (is_doubled || (has_escapes && text[i] == '\\')) {
      ++i;
    } else if (text[i] == mark) {
      return i + 1;
    }
  }
  return kNowhere;
}

/// The $$ or $tag$ that starts at `offset`. It is empty if none does.
std::string_view dollar_quote(std::string_view text, std::size_t offset) {
  if (text[offset] != '$') return {};
  std::size_t end = offset + 1;
  while (end < text.size() && is_word_character(text[end])) ++end;
  if (end == text.size() || text[end] != '$' || is_digit(text[offset + 1])) return {};
  return text.substr(offset, end + 1 - offset);
}

SqlToken token_at(std::string_view text, std::size_t offset) {
  using enum SqlToken::Kind;
  const auto up_to = [&](SqlToken::Kind kind, std::size_t end) {
    return SqlToken{end == kNowhere ? kUnclosed : kind, offset, text.substr(offset, end - offset)};
  };
  const std::string_view rest = text.substr(offset);
  if (rest[0] == '\\') return up_to(kCommand, std::min(text.find('\n', offset), text.size()));
  if (rest[0] == '\'' || rest[0] == '"') return up_to(kQuoted, quote_end(text, offset, false));
  if (rest.starts_with("E'") || rest.starts_with("e'"))
    return up_to(kQuoted, quote_end(text, offset + 1, true));
  if (const std::string_view tag = dollar_quote(text, offset); !tag.empty()) {
    const std::size_t closing = text.find(tag, offset + tag.size());
    return up_to(kQuoted, closing == kNowhere ? kNowhere : closing + tag.size());
  }
  if (!is_word_character(rest[0])) return up_to(kMark, offset + 1);
  std::size_t end = offset;
  while (end < text.size() && (is_word_character(text[end]) || text[end] == '$')) ++end;
  return up_to(kWord, end);
}

}  // namespace

bool SqlToken::is(std::string_view spelling) const {
  return equals_ignoring_case(text, spelling);
}

std::size_t block_comment_end(std::string_view text, std::size_t offset) {
  std::size_t end = offset + 2;
  for (int depth = 1; depth > 0;) {
    if (end >= text.size()) return kNowhere;
    const std::string_view pair = text.substr(end, 2);
    depth += pair == "/*" ? 1 : pair == "*/" ? -1 : 0;
    end += pair == "/*" || pair == "*/" ? 2 : 1;
  }
  return end;
}

std::optional<SqlToken> next_token(std::string_view text, std::size_t offset) {
  while ((offset = text.find_first_not_of(" \t\n\f", offset)) != kNowhere) {
    const std::string_view rest = text.substr(offset);
    if (rest.starts_with("--")) {
      offset = text.find('\n', offset);
    } else if (!rest.starts_with("/*")) {
      return token_at(text, offset);
    } else if (const std::size_t end = block_comment_end(text, offset); end != kNowhere) {
      offset = end;
    } else {
      return SqlToken{SqlToken::Kind::kUnclosed, offset, rest};
    }
  }
  return std::nullopt;
}

}  // namespace sibila::design
