#include "cql/lexer.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace sibila::cql {
namespace {

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_word_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}

bool is_hex_digit(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

char character_at(std::string_view text, std::size_t position) {
  return position < text.size() ? text[position] : '\0';
}

std::size_t end_of_run(std::string_view text, std::size_t position, bool (*belongs)(char)) {
  while (belongs(character_at(text, position))) ++position;
  return position;
}

/// In `shape`, 9 stands for a digit and f for a hexadecimal one.
bool starts_like(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text.substr(0, shape.size()), shape, [](char given, char wanted) {
    if (wanted == 'f') return is_hex_digit(given);
    return wanted == '9' ? is_digit(given) : given == wanted;
  });
}

std::size_t unit_size(std::string_view text) {
  constexpr auto kUnits =
      std::to_array<std::string_view>({"µs", "mo", "ms", "us", "ns", "y", "w", "d", "h", "m", "s"});
  for (const std::string_view unit : kUnits) {
    if (equals_ignoring_case(text.substr(0, unit.size()), unit)) return unit.size();
  }
  return 0;
}

/// Past amounts such as 1h30m; `position` itself if there are none.
std::size_t end_of_amounts(std::string_view text, std::size_t position) {
  while (true) {
    const std::size_t digits_end = end_of_run(text, position, is_digit);
    const std::size_t unit = digits_end == position ? 0 : unit_size(text.substr(digits_end));
    if (unit == 0) return position;
    position = digits_end + unit;
  }
}

std::size_t end_of_designated(std::string_view text, std::size_t position, std::string_view designators) {
  for (const char designator : designators) {
    const std::size_t digits_end = end_of_run(text, position, is_digit);
    if (digits_end > position && character_at(text, digits_end) == designator) position = digits_end + 1;
  }
  return position;
}

/// The size of the ISO 8601 duration that `text` starts with, or 0.
std::size_t iso_duration_size(std::string_view text) {
  if (!text.starts_with('P')) return 0;
  constexpr std::string_view kAlternativeForm = "P9999-99-99T99:99:99";
  if (starts_like(text, kAlternativeForm)) return kAlternativeForm.size();
  std::size_t end = end_of_designated(text, 1, "W");
  if (end > 1) return end;
  end = end_of_designated(text, 1, "YMD");
  if (character_at(text, end) == 'T') {
    const std::size_t time_end = end_of_designated(text, end + 1, "HMS");
    if (time_end > end + 1) end = time_end;
  }
  return end > 1 ? end : 0;
}

std::size_t symbol_size(std::string_view text) {
  if (character_at(text, 1) == '=' && std::string_view("<>!+-").contains(text[0])) return 2;
  if (text.starts_with("..")) return 2;
  return std::string_view("()[]{}<>=,;:.?+-*/%").contains(text[0]) ? 1 : 0;
}

}  // namespace

std::string Token::unquoted() const {
  if (text.front() == '$') return std::string(text.substr(2, text.size() - 4));
  std::string content;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    content.push_back(text[i]);
    if (text[i] == text.front()) ++i;
  }
  return content;
}

bool Lexer::skip_space() {
  while (true) {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
    if (rest_.starts_with("--") || rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_of("\r\n")));
      ended_in_comment_ = rest_.empty();
    } else if (rest_.starts_with("/*")) {
      const std::size_t close = rest_.find("*/", 2);
      if (close == std::string_view::npos) return false;
      rest_.remove_prefix(close + 2);
    } else {
      return true;
    }
  }
}

Token Lexer::take(Token::Kind kind, std::size_t size) {
  Token token{.kind = kind, .text = rest_.substr(0, size)};
  if (kind == Token::Kind::kWord) token.keyword = find_keyword(token.text);
  rest_.remove_prefix(token.text.size());
  return token;
}

Token Lexer::take_quoted(Token::Kind kind, char mark) {
  for (std::size_t close = rest_.find(mark, 1); close != std::string_view::npos;
       close = rest_.find(mark, close + 2)) {
    if (character_at(rest_, close + 1) != mark) return take(kind, close + 1);
  }
  return take(Token::Kind::kUnclosed, rest_.size());
}

/// Cassandra takes `1AND` for the start of a UUID, and refuses it; `1LIMIT` and `-1AND` are two tokens.
Token Lexer::take_unless_like_uuid(Token::Kind kind, std::size_t size) {
  constexpr std::size_t kFirstGroupOfUuid = 8;
  if (size >= std::min(end_of_run(rest_, 0, is_hex_digit), kFirstGroupOfUuid)) return take(kind, size);
  return take(Token::Kind::kStray, end_of_run(rest_, 0, is_word_character));
}

Token Lexer::take_number() {
  const std::size_t start = rest_.front() == '-' ? 1 : 0;
  if (const std::size_t end = end_of_amounts(rest_, start); end > start)
    return take_unless_like_uuid(Token::Kind::kDuration, end);
  const std::size_t digits_end = end_of_run(rest_, start, is_digit);
  std::size_t end = digits_end;
  // In `1..2` the dots are a range; in `1...2` the first belongs to the number.
  const std::string_view after = rest_.substr(end);
  if (after.starts_with('.') && (!after.starts_with("..") || after.starts_with("..."))) {
    end = end_of_run(rest_, end + 1, is_digit);
  }
  if (character_at(rest_, end) == 'e' || character_at(rest_, end) == 'E') {
    const char sign = character_at(rest_, end + 1);
    const std::size_t exponent = end + (sign == '+' || sign == '-' ? 2 : 1);
    if (is_digit(character_at(rest_, exponent))) end = end_of_run(rest_, exponent, is_digit);
  }
  return take_unless_like_uuid(end == digits_end ? Token::Kind::kInteger : Token::Kind::kFloat, end);
}

Token Lexer::next() {
  if (!skip_space()) return take(Token::Kind::kUnclosed, rest_.size());
  if (rest_.empty()) return take(Token::Kind::kEnd, 0);
  const char first = rest_.front();
  if (first == '\'') return take_quoted(Token::Kind::kString, first);
  if (first == '"') return take_quoted(Token::Kind::kQuotedName, first);
  if (rest_.starts_with("$$")) {
    const std::size_t close = rest_.find("$$", 2);
    if (close == std::string_view::npos) return take(Token::Kind::kUnclosed, rest_.size());
    return take(Token::Kind::kString, close + 2);
  }
  constexpr std::string_view kUuidShape = "ffffffff-ffff-ffff-ffff-ffffffffffff";
  if (starts_like(rest_, kUuidShape)) return take(Token::Kind::kUuid, kUuidShape.size());
  if (rest_.starts_with("0x") || rest_.starts_with("0X")) {
    return take(Token::Kind::kHex, end_of_run(rest_, 2, is_hex_digit));
  }
  const std::size_t start = first == '-' ? 1 : 0;
  if (is_digit(character_at(rest_, start))) return take_number();
  if (is_letter(character_at(rest_, start))) {
    const std::size_t end = end_of_run(rest_, start, is_word_character);
    const std::size_t duration_end = start + iso_duration_size(rest_.substr(start));
    if (duration_end >= end) return take(Token::Kind::kDuration, duration_end);
    const Keyword word = find_keyword(rest_.substr(start, end - start));
    if (word == Keyword::kNan || word == Keyword::kInfinity) return take(Token::Kind::kFloat, end);
    if (start == 0) return take(Token::Kind::kWord, end);
  }
  if (const std::size_t size = symbol_size(rest_)) return take(Token::Kind::kSymbol, size);
  return take(Token::Kind::kStray, end_of_run(rest_, 1, [](char c) { return (c & 0xC0) == 0x80; }));
}

}  // namespace sibila::cql
