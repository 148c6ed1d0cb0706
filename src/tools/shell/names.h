#pragma once

#include <map>
#include <span>

#include "cql/lexer.h"
#include "sibila/session.h"
#include "tools/table_name.h"

/// The names in what the user has typed, and those that the database has.
namespace sibila::tools {

/// Without the last, kEnd.
std::vector<cql::Token> tokens_of(std::string_view text);
/// In any letter case. It need not be a keyword of CQL.
bool is_word(const cql::Token& token, std::string_view word);
/// As CQL takes it. Empty if the token is no name.
std::string name_in(const cql::Token& token);
/// Whether the name of a table comes after the last of these tokens.
bool precedes_table(std::span<const cql::Token> tokens);
/// The first table that a statement names. Its `table` is empty if there is none.
TableName table_in(std::span<const cql::Token> tokens, const std::string& current_keyspace);

class SchemaNames {
 public:
  /// Empty if the schema cannot be read.
  explicit SchemaNames(Session& session);

  std::vector<std::string> keyspaces() const;
  /// With its views.
  std::vector<std::string> tables(const std::string& keyspace) const;
  std::vector<std::string> columns(const TableName& table) const;

 private:
  /// By keyspace and table.
  std::map<std::string, std::map<std::string, std::vector<std::string>>> columns_;
};

}  // namespace sibila::tools
