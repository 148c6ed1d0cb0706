#include "design/sql/script.h"

#include <sstream>

#include <pg_query.h>

#include "base/text.h"
#include "base/text_file.h"

namespace sibila::design {
namespace {

/// The library writes its tree by recursion, and a longer statement could nest deeper than the stack goes.
constexpr std::size_t kLongestStatement = 32 << 10;

Result<std::string> decode_sql(const std::string& file, std::string_view bytes) {
  const std::string text = TRY(decode_text(bytes, file));
  // pg_dump writes a few commands for psql.
  std::string sql;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); sql += '\n') {
    if (!line.starts_with("\\restrict ") && !line.starts_with("\\unrestrict ") &&
        !line.starts_with("\\connect "))
      sql += line;
  }
  return sql;
}

/// Where each statement ends.
Result<std::vector<std::size_t>> statement_ends(const std::string& file, const std::string& text) {
  const PgQuerySplitResult split = pg_query_split_with_parser(text.c_str());
  Result<std::vector<std::size_t>> ends;
  if (split.error) {
    // The position counts characters, from one.
    std::size_t offset = 0;
    for (int seen = 0; offset + 1 < text.size(); ++offset) {
      if ((text[offset] & 0xc0) != 0x80 && ++seen >= split.error->cursorpos) break;
    }
    const std::string_view message = split.error->message;
    ends = invalid_at({file, 1 + count_line_ends(std::string_view(text).substr(0, offset))}, "{}",
                      message.substr(0, std::min<std::size_t>(message.find('\n'), 200)));
  } else {
    for (const PgQuerySplitStmt* one : std::span(split.stmts, static_cast<std::size_t>(split.n_stmts)))
      ends->push_back(static_cast<std::size_t>(one->stmt_location) + static_cast<std::size_t>(one->stmt_len));
  }
  pg_query_free_split_result(split);
  return ends;
}

void parse_tree(SqlStatement& statement) {
  if (statement.text.size() > kLongestStatement) {
    statement.fault = "it is longer than 32 KiB";
    return;
  }
  const PgQueryParseResult parsed = pg_query_parse(statement.text.c_str());
  if (parsed.error) {
    statement.fault = parsed.error->message;
  } else if (Result<types::JsonTree> tree = types::parse_json_tree(parsed.parse_tree)) {
    statement.tree = *std::move(tree);
  } else {
    statement.fault = "it is nested too deeply";
  }
  pg_query_free_parse_result(parsed);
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

  std::string_view take_block_comment() {
    std::size_t end = offset + 2;
    for (int depth = 1; depth > 0 && end < text.size();) {
      const std::string_view pair = text.substr(end, 2);
      depth += pair == "/*" ? 1 : pair == "*/" ? -1 : 0;
      end += pair == "/*" || pair == "*/" ? 2 : 1;
    }
    return take_to(end);
  }

  /// Moves to the next statement, and gives the comments of one line on the way.
  std::vector<Comment> take_comments() {
    std::vector<Comment> comments;
    while (true) {
      take_to(text.find_first_not_of(" \t\n\f;", offset));
      if (text.substr(offset).starts_with("/*")) {
        const std::string_view block = take_block_comment();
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

Result<SqlScript> parse_script(const std::string& file, std::string_view bytes) {
  const std::string text = TRY(decode_sql(file, bytes));
  SqlScript script;
  Cursor cursor{text, {file, 1}};
  const std::vector<std::size_t> ends = TRY(statement_ends(file, text));
  for (const std::size_t end : ends) {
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
