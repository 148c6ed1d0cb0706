#include "tools/shell/remarks.h"

#include <algorithm>

#include "base/nearest.h"
#include "base/text.h"
#include "tools/shell/names.h"

namespace sibila::tools {
namespace {

using Remark = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kNoTransactions =
    "CQL has no transactions. BEGIN BATCH ... APPLY BATCH; makes all of its writes or none, and IF makes a "
    "write "
    "depend on its row.";
constexpr std::string_view kListings =
    "DESCRIBE KEYSPACES and DESCRIBE TABLES list what there is, DESCRIBE TABLE shows one, and USE chooses a "
    "keyspace.";

constexpr auto kOnFirstWords = std::to_array<Remark>({{"begin", kNoTransactions},
                                                      {"start", kNoTransactions},
                                                      {"commit", kNoTransactions},
                                                      {"rollback", kNoTransactions},
                                                      {"show", kListings},
                                                      {"\\", kListings}});

constexpr auto kOnWordsOfQueries = std::to_array<Remark>(
    {{"join",
      "A SELECT reads one table. On Sibila, CREATE MATERIALIZED VIEW can keep a JOIN by key, to read as "
      "one."},
     {"or", "WHERE has no OR. Use IN for several values of a key column, or send a query for each side."},
     {"offset",
      "There is no OFFSET. Results come in pages; to go on from a row, ask for the clustering keys after "
      "it."}});

std::string advice_on_syntax(std::span<const cql::Token> tokens) {
  const auto has = [&](std::string_view word) {
    return std::ranges::any_of(tokens, [&](const cql::Token& token) { return is_word(token, word); });
  };
  for (const auto& [word, advice] : kOnFirstWords) {
    if (equals_ignoring_case(tokens.front().text, word) && !has("batch")) return std::string(advice);
  }
  for (const auto& [word, advice] : kOnWordsOfQueries) {
    if (has(word) && !tokens.front().is(cql::Keyword::kCreate)) return std::string(advice);
  }
  return {};
}

/// Only for a name that the error is about.
std::string suggest(const std::string& name, const std::vector<std::string>& known, const Error& error) {
  if (name.empty() || !error.message.contains(name) || std::ranges::count(known, name) > 0) return {};
  return std::string(trim(suggestion(name, known)));
}

std::string advice_on_names(Session& session, std::span<const cql::Token> tokens, const Error& error) {
  const SchemaNames names(session);
  if (tokens.front().is(cql::Keyword::kUse)) return suggest(name_in(tokens.back()), names.keyspaces(), error);
  const TableName table = table_in(tokens, session.keyspace());
  if (std::ranges::count(names.keyspaces(), table.keyspace) == 0)
    return suggest(table.keyspace, names.keyspaces(), error);
  const std::vector<std::string> columns = names.columns(table);
  if (columns.empty()) return suggest(table.table, names.tables(table.keyspace), error);
  constexpr std::string_view kUndefined = "Undefined column name ";
  if (!error.message.starts_with(kUndefined)) return {};
  return suggest(name_in(cql::Lexer(std::string_view(error.message).substr(kUndefined.size())).next()),
                 columns, error);
}

}  // namespace

std::string advice_for(Session& session, std::string_view statement, const Error& error) {
  const std::vector<cql::Token> tokens = tokens_of(statement);
  if (tokens.empty()) return {};
  if (error.code == ErrorCode::kSyntax) return advice_on_syntax(tokens);
  return error.code == ErrorCode::kInvalid ? advice_on_names(session, tokens, error) : "";
}

std::string confirmation_of(std::string_view statement) {
  // The database does not say whether the row was there, or whether IF [NOT] EXISTS has left things as they
  // were.
  constexpr auto kConfirmations = std::to_array<Remark>({{"insert", "Wrote the row."},
                                                         {"update", "Wrote the values."},
                                                         {"delete", "Deleted what was there."},
                                                         {"begin", "Applied the batch."},
                                                         {"truncate", "Emptied the table."},
                                                         {"create", "It exists now."},
                                                         {"alter", "Altered it."},
                                                         {"drop", "It is gone."},
                                                         {"grant", "Granted."},
                                                         {"revoke", "Revoked."}});
  const cql::Token first = cql::Lexer(statement).next();
  for (const auto& [word, confirmation] : kConfirmations) {
    if (is_word(first, word)) return std::string(confirmation);
  }
  return {};
}

}  // namespace sibila::tools
