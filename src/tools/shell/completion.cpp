#include "tools/shell/completion.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "cql/identifier.h"
#include "cql/script.h"
#include "tools/shell/names.h"
#include "tools/shell/shell.h"

namespace sibila::tools {
namespace {

constexpr auto kFirstWords = std::to_array<std::string_view>(
    {"ALTER", "BEGIN", "COPY", "CREATE", "DELETE", "DESCRIBE", "DROP", "EXPLAIN", "GRANT", "INSERT", "LIST",
     "REVOKE", "SELECT", "TRUNCATE", "UPDATE", "USE"});

bool precedes_column(const cql::Token& token) {
  constexpr std::array kWords{"select", "distinct", "delete", "where", "and", "set", "by", "if"};
  return token.is(",") || token.is("(") ||
         std::ranges::any_of(kWords, [&](const char* word) { return is_word(token, word); });
}

/// Those that start with the word.
class Choices {
 public:
  explicit Choices(std::string_view word) : word_(word) {}

  void add_names(const std::vector<std::string>& names, const std::string& prefix = "",
                 std::string_view suffix = "") {
    for (const std::string& name : names)
      add(fmt::format("{}{}{}", prefix, cql::quote_if_needed(name), suffix));
  }

  /// In the letter case that the user is typing.
  void add_keywords(std::span<const std::string_view> keywords) {
    const bool is_lower_case = !word_.empty() && to_lower(word_) == word_;
    for (const std::string_view keyword : keywords)
      add(is_lower_case ? to_lower(keyword) : to_upper(keyword));
  }

  std::set<std::string> found;

 private:
  void add(const std::string& candidate) {
    if (equals_ignoring_case(std::string_view(candidate).substr(0, word_.size()), word_))
      found.insert(candidate);
  }

  std::string_view word_;
};

}  // namespace

std::vector<std::string> completions(Session& session, std::string_view before, std::string_view word,
                                     std::string_view after) {
  const std::string begun(cql::split_script(before).rest.text);
  const std::vector<cql::Token> earlier = tokens_of(begun);
  const SchemaNames names(session);
  Choices choices(word);
  if (earlier.empty()) {
    choices.add_keywords(kFirstWords);
    choices.add_keywords(Shell::kCommands);
  } else if (earlier.back().is(cql::Keyword::kUse) || earlier.back().is(cql::Keyword::kKeyspace)) {
    choices.add_names(names.keyspaces());
  } else if (precedes_table(earlier)) {
    choices.add_names(names.tables(session.keyspace()));
    if (!word.contains('.')) choices.add_names(names.keyspaces(), "", ".");
    for (const std::string& keyspace : word.contains('.') ? names.keyspaces() : std::vector<std::string>())
      choices.add_names(names.tables(keyspace), cql::quote_if_needed(keyspace) + ".");
  } else if (precedes_column(earlier.back())) {
    const std::string statement = fmt::format("{} {}{}", begun, word, after);
    const TableName table = table_in(tokens_of(statement), session.keyspace());
    choices.add_names(names.columns(table));
    // A SELECT names its columns before its table.
    for (const std::string& any :
         table.table.empty() ? names.tables(session.keyspace()) : std::vector<std::string>())
      choices.add_names(names.columns({session.keyspace(), any}));
  }
  if (choices.found.empty() && !earlier.empty()) choices.add_keywords(cql::keywords());
  return {choices.found.begin(), choices.found.end()};
}

}  // namespace sibila::tools
