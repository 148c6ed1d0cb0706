#include "tools/shell/names.h"

#include <algorithm>

#include "base/text.h"

namespace sibila::tools {

std::vector<cql::Token> tokens_of(std::string_view text) {
  std::vector<cql::Token> tokens;
  cql::Lexer lexer(text);
  for (cql::Token token = lexer.next(); token.kind != cql::Token::Kind::kEnd; token = lexer.next())
    tokens.push_back(token);
  return tokens;
}

bool is_word(const cql::Token& token, std::string_view word) {
  return token.kind == cql::Token::Kind::kWord && equals_ignoring_case(token.text, word);
}

std::string name_in(const cql::Token& token) {
  if (token.kind == cql::Token::Kind::kQuotedName) return token.unquoted();
  return token.kind == cql::Token::Kind::kWord ? to_lower(token.text) : "";
}

bool precedes_table(std::span<const cql::Token> tokens) {
  if (tokens.empty()) return false;
  if (is_word(tokens.front(), "copy")) return tokens.size() == 1;
  // What is being created has no name yet.
  const bool creates = tokens.front().is(cql::Keyword::kCreate);
  if (creates) return tokens.back().is(cql::Keyword::kOn) || tokens.back().is(cql::Keyword::kFrom);
  constexpr std::array kBeforeTable{"from", "into", "update", "table", "truncate", "view"};
  return std::ranges::any_of(kBeforeTable, [&](const char* word) { return is_word(tokens.back(), word); });
}

TableName table_in(std::span<const cql::Token> tokens, const std::string& current_keyspace) {
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (!precedes_table(tokens.first(at)) || tokens[at].is(cql::Keyword::kTable)) continue;
    const bool is_qualified = at + 2 < tokens.size() && tokens[at + 1].is(".");
    if (is_qualified) return {name_in(tokens[at]), name_in(tokens[at + 2])};
    return {current_keyspace, name_in(tokens[at])};
  }
  return {};
}

SchemaNames::SchemaNames(Session& session) {
  const auto rows_of = [&](const char* query) { return session.execute(query).value_or(Rows()); };
  const auto text = [](const Row& row, std::size_t column) {
    return row.get<std::string>(column).value_or("");
  };
  const Rows keyspaces = rows_of("SELECT keyspace_name FROM system_schema.keyspaces");
  for (const Row row : keyspaces) columns_[text(row, 0)];
  const Rows columns = rows_of("SELECT keyspace_name, table_name, column_name FROM system_schema.columns");
  for (const Row row : columns) columns_[text(row, 0)][text(row, 1)].push_back(text(row, 2));
}

std::vector<std::string> SchemaNames::keyspaces() const {
  std::vector<std::string> names;
  for (const auto& [name, tables] : columns_) names.push_back(name);
  return names;
}

std::vector<std::string> SchemaNames::tables(const std::string& keyspace) const {
  const auto found = columns_.find(keyspace);
  if (found == columns_.end()) return {};
  std::vector<std::string> names;
  for (const auto& [name, columns] : found->second) names.push_back(name);
  return names;
}

std::vector<std::string> SchemaNames::columns(const TableName& table) const {
  const auto keyspace = columns_.find(table.keyspace);
  if (keyspace == columns_.end() || !keyspace->second.contains(table.table)) return {};
  return keyspace->second.at(table.table);
}

}  // namespace sibila::tools
