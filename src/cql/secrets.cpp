#include "cql/secrets.h"

#include "cql/lexer.h"

namespace sibila::cql {
namespace {

/// Passes over stray characters, such as a no-break space between two words.
Token next_sound_token(Lexer& lexer) {
  Token token = lexer.next();
  while (token.kind == Token::Kind::kStray) token = lexer.next();
  return token;
}

}  // namespace

bool may_hold_secret(std::string_view text) {
  Lexer lexer(text);
  Token previous = next_sound_token(lexer);
  // Elsewhere, ROLE, USER and PASSWORD are likely names of columns.
  const bool is_about_data = previous.is(Keyword::kSelect) || previous.is(Keyword::kInsert) ||
                             previous.is(Keyword::kUpdate) || previous.is(Keyword::kDelete) ||
                             previous.is(Keyword::kBegin);
  bool has_named_role = false;
  for (Token token = next_sound_token(lexer); token.kind != Token::Kind::kEnd;
       previous = token, token = next_sound_token(lexer)) {
    const bool names_role = token.is(Keyword::kRole) || token.is(Keyword::kUser);
    if (names_role && (previous.is(Keyword::kCreate) || previous.is(Keyword::kAlter))) return true;
    if (token.is(Keyword::kPassword) && (previous.is(Keyword::kWith) || previous.is(Keyword::kHashed)))
      return true;
    if (is_about_data) continue;
    if (token.is(Keyword::kPassword) && previous.is(Keyword::kAnd)) return true;
    has_named_role = has_named_role || (names_role && previous.kind == Token::Kind::kWord &&
                                        previous.keyword == Keyword::kNone);
    if (has_named_role && token.is(Keyword::kWith)) return true;
  }
  return false;
}

}  // namespace sibila::cql
