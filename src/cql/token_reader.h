#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "cql/lexer.h"
#include "cql/term.h"

namespace sibila::cql {

/// The parser's place in a statement. After its first error it shows only the end of the text, so the
/// grammar's functions run to their ends without checks, and whoever started them asks for error().
class TokenReader {
 public:
  explicit TokenReader(std::string_view text) : text_(text), lexer_(text) {}

  bool ended_in_comment() const { return lexer_.ended_in_comment(); }

  Token peek(std::size_t ahead = 0);
  Token take();

  /// Takes the token if it is next. If not, an error at this place will list it as expected.
  bool accept(Keyword word);
  bool accept(std::string_view symbol);

  template <typename... Wanted>
  void expect(Wanted... wanted) {
    static_cast<void>(((accept(wanted) || (fail_expecting({}), false)) && ...));
  }

  /// If `first` is next, takes it and requires the `rest`.
  template <typename... Rest>
  bool accept_phrase(Keyword first, Rest... rest) {
    if (!accept(first)) return false;
    expect(rest...);
    return true;
  }

  bool at_name(std::size_t ahead = 0);
  /// `what` describes it for an error: "a column name".
  std::string name(std::string_view what);
  QualifiedName qualified_name(std::string_view what);
  std::string string_literal();

  /// Numbers a bind marker.
  std::size_t add_marker(std::optional<std::string> name);
  std::vector<std::optional<std::string>>& markers() { return markers_; }

  /// The next token is none of those tried here, nor `what`.
  void fail_expecting(std::string_view what);
  void fail(ErrorCode code, std::string message);
  void fail_too_deep();
  const std::optional<Error>& error() const { return error_; }

  /// Notes the first feature that Sibila lacks. Parsing goes on.
  void lacks(std::string_view feature);
  const std::string& lacking() const { return lacking_; }

  /// One level of the parser's recursion, for as long as it lives.
  class Level {
   public:
    explicit Level(TokenReader& reader);
    ~Level() { --reader_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    TokenReader& reader_;
  };

 private:
  std::string_view text_;
  Lexer lexer_;
  Token previous_;
  std::deque<Token> ahead_;
  std::vector<std::string_view> tried_;
  std::vector<std::optional<std::string>> markers_;
  std::optional<Error> error_;
  std::string lacking_;
  int depth_ = 0;
};

/// One or more of what `parse_one` reads, between `separator`s.
template <typename Separator, typename Parse>
auto separated_by(Separator separator, TokenReader& in, Parse parse_one) {
  std::vector<decltype(parse_one(in))> all;
  do {
    all.push_back(parse_one(in));
  } while (in.accept(separator));
  return all;
}

}  // namespace sibila::cql
