#include "design/sql/script.h"

#include <pg_query.h>

#include "base/text.h"
#include "base/text_file.h"
#include "design/sql/named_parameters.h"
#include "design/sql/salvage.h"
#include "design/sql/splitter.h"
#include "design/sql/tokens.h"

namespace sibila::design {
namespace {

/// The library writes its tree by recursion, and a longer statement could nest deeper than the stack goes.
constexpr std::size_t kLongestStatement = 32 << 10;

/// Each costs another parse.
constexpr std::size_t kMostLostClauses = 64;

/// Of the character that the parser names by its number, from one.
std::size_t offset_of_character(std::string_view text, int number) {
  std::size_t offset = 0;
  for (int seen = 0; offset < text.size(); ++offset) {
    if ((text[offset] & 0xc0) != 0x80 && ++seen >= number) break;
  }
  return offset;
}

/// Gives the statement the tree of `text`, or else gives the offset of the error. The first fault is kept.
std::optional<std::size_t> try_to_parse(const std::string& text, SqlStatement& statement) {
  const PgQueryParseResult parsed = pg_query_parse(text.c_str());
  std::optional<std::size_t> error;
  if (parsed.error) {
    error = offset_of_character(text, parsed.error->cursorpos);
    const std::string_view message = parsed.error->message;
    if (statement.fault.empty()) {
      statement.fault = fmt::format("PostgreSQL 15's parser does not know it (line {}: {})",
                                    statement.place.line + count_line_ends(text.substr(0, *error)),
                                    message.substr(0, std::min<std::size_t>(message.find('\n'), 200)));
    }
  } else if (Result<types::JsonTree> tree = types::parse_json_tree(parsed.parse_tree)) {
    statement.tree = *std::move(tree);
  } else {
    statement.fault = "it is nested too deeply";
  }
  pg_query_free_parse_result(parsed);
  return error;
}

void parse_tree(SqlStatement& statement) {
  if (statement.text.size() > kLongestStatement) {
    statement.fault = "it is longer than 32 KiB";
    return;
  }
  std::string text = statement.text;
  const ParameterNames names = mask_named_parameters(text);
  while (const std::optional<std::size_t> error = try_to_parse(text, statement)) {
    const std::optional<std::string> clause = blank_clause(text, *error);
    if (!clause || statement.lost_clauses.size() == kMostLostClauses) return;
    statement.lost_clauses.push_back(*clause);
  }
  restore_names(statement.tree, names);
}

/// Goes through a script, counting its lines.
struct Cursor {
  std::string_view text;
  Place place;
  std::size_t offset = 0;

  std::string_view take_to(std::size_t end) {
    const std::string_view taken = text.substr(offset, end - offset);
    place.line += count_line_ends(taken);
    offset += taken.size();
    return taken;
  }

  /// Moves to the next statement, and gives the comments of one line on the way.
  std::vector<Comment> take_comments() {
    std::vector<Comment> comments;
    while (true) {
      take_to(text.find_first_not_of(" \t\n\f;", offset));
      if (text.substr(offset).starts_with("/*")) {
        const std::string_view block = take_to(block_comment_end(text, offset));
        if (!block.contains('\n'))
          comments.push_back({place, std::string(trim(block.substr(2, block.size() - 4)))});
      } else if (text.substr(offset).starts_with("--")) {
        comments.push_back({place, std::string(trim(take_to(text.find('\n', offset)).substr(2)))});
      } else {
        return comments;
      }
    }
  }
};

}  // namespace

Place SqlStatement::place_of(Node part) const {
  return {place.file,
          place.line + count_line_ends(std::string_view(text).substr(0, part.offset().value_or(0)))};
}

std::string SqlStatement::opening() const {
  std::size_t end = std::min(text.find_first_of("(\n"), text.size());
  if (end > 70) end = std::min(text.rfind(' ', 70), end);
  return std::string(trim(std::string_view(text).substr(0, end)));
}

std::optional<std::string> SqlStatement::literal(Node constant) const {
  if (constant["isnull"]) return std::nullopt;
  if (constant["boolval"]) return constant["boolval"]["boolval"] ? "true" : "false";
  if (!constant["ival"] || constant["ival"]["ival"]) return constant.fields().fields().text();
  // Version 4.0 of the library leaves out an integer that is not positive.
  const std::size_t first = text.find_first_of("0123456789", constant.offset().value_or(0));
  if (first == std::string::npos) return "0";
  const std::string digits = text.substr(first, text.find_first_not_of("0123456789", first) - first);
  return std::to_string(-parse_integer<std::int64_t>(digits).value_or(0));
}

Result<SqlScript> parse_script(const Place& start, std::string_view bytes) {
  std::string text = TRY(decode_text(bytes, start.file));
  const SplitScript split = TRY(split_statements(start, text));
  SqlScript script{.commands = split.commands};
  Cursor cursor{text, start};
  for (const std::size_t end : split.ends) {
    const std::size_t last_line = cursor.place.line;
    SqlStatement statement{.comments = cursor.take_comments()};
    if (!script.statements.empty() && !statement.comments.empty() &&
        statement.comments.front().place.line == last_line) {
      script.strays.push_back(statement.comments.front());
      statement.comments.erase(statement.comments.begin());
    }
    statement.place = cursor.place;
    statement.text = trim(cursor.take_to(end));
    parse_tree(statement);
    script.statements.push_back(std::move(statement));
  }
  std::ranges::move(cursor.take_comments(), std::back_inserter(script.strays));
  return script;
}

}  // namespace sibila::design
