#include "design/writes/row_statement.h"

#include <fmt/core.h>

#include "design/model/lists.h"
#include "design/tables/statement_text.h"

namespace sibila::design {
namespace {

// Each of these adds its values to the statement, so they must be called in the order of the text.

void add_using(Statement& statement, const Using& options) {
  Names parts;
  if (options.ttl) parts.push_back("TTL " + marker(statement, *options.ttl));
  if (options.timestamp) parts.push_back("TIMESTAMP " + marker(statement, *options.timestamp));
  if (!parts.empty()) statement.cql += " USING " + join(parts, " AND ");
}

void add_equations(Statement& statement, const std::string& keyword, const Cells& cells,
                   std::string_view separator) {
  statement.cql += keyword + join(equations(statement, cells.columns, cells.value_of), separator);
}

}  // namespace

Statement insert_row(const Table& table, const Cells& cells, const Using& options, bool if_not_exists) {
  Statement statement;
  const Names values = mapped(
      cells.columns, [&](const Column& column) { return marker(statement, cells.value_of(column.term)); });
  statement.cql =
      fmt::format("INSERT INTO {} ({}) VALUES ({}){}", table.cql(), join(mapped(cells.columns, &Column::cql)),
                  join(values), if_not_exists ? " IF NOT EXISTS" : "");
  add_using(statement, options);
  return statement;
}

Statement update_row(const Table& table, const Cells& cells, const Cells& key, const Using& options) {
  Statement statement{"UPDATE " + table.cql()};
  add_using(statement, options);
  add_equations(statement, " SET ", cells, ", ");
  add_equations(statement, " WHERE ", key, " AND ");
  return statement;
}

Statement delete_row(const Table& table, const std::vector<Column>& columns, const Cells& key,
                     const std::optional<Term>& timestamp) {
  Statement statement{fmt::format("DELETE {}{}FROM {}", join(mapped(columns, &Column::cql)),
                                  columns.empty() ? "" : " ", table.cql())};
  add_using(statement, {.timestamp = timestamp});
  add_equations(statement, " WHERE ", key, " AND ");
  return statement;
}

Statement count_row(const Table& table, char sign, const ValueOf& value_of) {
  Statement statement;
  const Names additions = mapped(table.with_role(Role::kCounter), [&](const Column& column) {
    return fmt::format("{0} = {0} {1} {2}", column.cql(), sign,
                       marker(statement, value_of(column.term.of[0])));
  });
  statement.cql = fmt::format("UPDATE {} SET {}", table.cql(), join(additions));
  add_equations(statement, " WHERE ", {table.key(), value_of}, " AND ");
  return statement;
}

Statement only_if(Statement statement, const Cells& expected) {
  add_equations(statement, expected.columns.empty() ? " IF EXISTS" : " IF ", expected, " AND ");
  return statement;
}

std::optional<Term> remaining_ttl(const Table& table, const ValueOf& value_of) {
  if (table.ttl == 0) return std::nullopt;
  const SourceTable& root = *table.rows.root;
  return derive(Op::kSecondsUntil, "int", {value_of(root.term("", root.expiry_column))});
}

bool uses(const Terms& terms, const std::string& path, const Names& names) {
  return std::ranges::any_of(parts(terms, Op::kColumn), [&](const Term& column) {
    return column.row == path && has(names, column.text);
  });
}

std::vector<Column> values_from(const Table& table, const std::string& path, const Names& names) {
  std::vector<Column> columns = table.columns;
  std::erase_if(columns,
                [&](const Column& column) { return column.is_key() || !uses({column.term}, path, names); });
  return columns;
}

}  // namespace sibila::design
