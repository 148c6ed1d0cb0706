#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cql/keyword.h"

namespace sibila::cql {

struct Token {
  enum class Kind : std::uint8_t {
    kEnd,
    kWord,
    kQuotedName,
    kString,
    kInteger,
    kFloat,
    kUuid,
    kHex,
    kDuration,
    kSymbol,
    kUnclosed,  ///< A string, a quoted name or a comment that runs to the end of the text.
    kStray,     ///< A character that starts no token, or a number that runs into a word.
  };

  Kind kind = Kind::kEnd;
  Keyword keyword = Keyword::kNone;  ///< Of a kWord.
  std::string_view text;             ///< As written, inside the lexer's text.

  bool is(Keyword word) const { return keyword == word; }
  bool is(std::string_view symbol) const { return kind == Kind::kSymbol && text == symbol; }
  /// The content of a kString or a kQuotedName.
  std::string unquoted() const;
};

/// Cuts text into tokens, skipping space and comments. As in Cassandra, a minus sign right before a number
/// is part of it.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  /// At the end of the text, kEnd again and again.
  Token next();
  /// Whether the text has ended in a comment without its line end.
  bool ended_in_comment() const { return ended_in_comment_; }

 private:
  /// False at a comment that is never closed.
  bool skip_space();
  Token take(Token::Kind kind, std::size_t size);
  Token take_quoted(Token::Kind kind, char mark);
  Token take_unless_like_uuid(Token::Kind kind, std::size_t size);
  Token take_number();

  std::string_view rest_;
  bool ended_in_comment_ = false;
};

}  // namespace sibila::cql
