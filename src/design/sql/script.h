#pragma once

#include "base/result.h"
#include "design/model/source.h"
#include "design/sql/node.h"

namespace sibila::design {

struct Comment {
  Place place;
  std::string text;  ///< One line, without its dashes.
};

/// Such as \connect.
struct PsqlCommand {
  Place place;
  std::string name;
};

struct SqlStatement {
  Place place;
  std::string text;
  std::vector<Comment> comments;  ///< Those above it.
  types::JsonTree tree;
  /// Why it has no tree, or why its tree lacks the `lost_clauses`.
  std::string fault;
  Names lost_clauses;
  std::size_t number = 0;  ///< Among the application's statements, in all the files.

  Node node() const { return Node(tree)["stmts"].fields()["stmt"]; }
  Place place_of(Node part) const;
  /// Its first words, to name it by.
  std::string opening() const;
  /// The text of an A_Const, or nothing for NULL.
  std::optional<std::string> literal(Node constant) const;
};

struct SqlScript {
  std::vector<SqlStatement> statements;
  /// Comments that are above no statement.
  std::vector<Comment> strays;
  std::vector<PsqlCommand> commands;
};

/// `bytes` are UTF-8, or have a byte order mark. Each error starts with the file and the line.
Result<SqlScript> parse_script(const Place& start, std::string_view bytes);

template <typename... Args>
Failure invalid_at(const Place& place, fmt::format_string<Args...> format, Args&&... arguments) {
  return invalid("{}: {}", place.describe(), fmt::format(format, std::forward<Args>(arguments)...));
}

}  // namespace sibila::design
