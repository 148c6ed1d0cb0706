#include "cql/script.h"

#include <algorithm>
#include <utility>

#include "cql/lexer.h"

namespace sibila::cql {

Script split_script(std::string_view script) {
  Script result;
  ScriptStatement& current = result.rest;
  const char* counted_to = script.data();
  std::size_t line = 1;
  bool has_begun = false;
  bool in_batch = false;
  Lexer lexer(script);
  for (Token token = lexer.next(); token.kind != Token::Kind::kEnd; token = lexer.next()) {
    if (token.is(";") && !in_batch) {
      if (!current.text.empty()) result.statements.push_back(current);
      current.text = {};
      continue;
    }
    if (current.text.empty()) {
      line += static_cast<std::size_t>(std::count(counted_to, token.text.data(), '\n'));
      counted_to = token.text.data();
      current = {token.text, line};
      has_begun = token.is(Keyword::kBegin);
    }
    current.text = {current.text.data(), token.text.data() + token.text.size()};
    if (token.is(Keyword::kBatch)) in_batch = std::exchange(has_begun, false) || in_batch;
    if (token.is(Keyword::kApply)) in_batch = false;
  }
  return result;
}

}  // namespace sibila::cql
