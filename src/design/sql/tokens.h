#pragma once

#include <optional>
#include <string_view>

// Enough of PostgreSQL's lexical rules to find the statements and the clauses of what its parser refuses.
namespace sibila::design {

struct SqlToken {
  enum class Kind {
    kWord,
    kQuoted,    ///< A string, or a name in quotes.
    kMark,      ///< Any other character.
    kCommand,   ///< One of psql's: from a backslash to the end of the line.
    kUnclosed,  ///< A quote or a comment that runs to the end of the text.
  };

  Kind kind = Kind::kMark;
  std::size_t offset = 0;
  std::string_view text;

  std::size_t end() const { return offset + text.size(); }
  /// Whether it is that mark, or that word in any letter case.
  bool is(std::string_view spelling) const;
};

/// The first token from `offset` on. Comments are passed over.
std::optional<SqlToken> next_token(std::string_view text, std::size_t offset);

/// Of the comment that opens at `offset`, and may hold others. It is npos if the comment is not closed.
std::size_t block_comment_end(std::string_view text, std::size_t offset);

}  // namespace sibila::design
