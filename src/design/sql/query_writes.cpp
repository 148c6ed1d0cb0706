// INSERT, UPDATE and DELETE are not translated, but each must have a write plan to follow.
#include "base/nearest.h"
#include "design/model/lists.h"
#include "design/sql/query_reader.h"

namespace sibila::design {
namespace {

Result<Names> target_columns(Node targets, const SourceTable& table, const SqlStatement& statement) {
  const Names columns = table.column_names();
  Names names;
  for (const Node target : targets.items()) {
    const std::string name = target.fields()["name"].text();
    if (!has(columns, name))
      return invalid_at(statement.place_of(target), "{} has no column {}.{}", table.name, name,
                        suggestion(name, columns));
    names.push_back(name);
  }
  return names;
}

}  // namespace

Failure QueryReader::unplanned(Node where, std::string reason, Names choices) {
  const Failure failure = refuse(where, std::move(reason), std::move(choices));
  stop_->kind = Finding::Kind::kUnhandled;
  return failure;
}

Result<> QueryReader::check_write(Node write) {
  const Node fields = write.fields();
  const Scope scope = TRY(read_relation(fields["relation"]));
  const SourceTable& table = *relations_.front().table;
  TRY(target_columns(fields["cols"], table, statement_));
  TRY(check_assignments(fields["targetList"], table));
  TRY(check_assignments(fields["onConflictClause"]["targetList"], table));
  if (write["DeleteStmt"] && !table.is_deleted_from) {
    return unplanned(
        write, fmt::format("The `-- writes:` of {} has no delete, so there is no plan for it.", table.name),
        {"Add delete to that comment."});
  }
  const Names by_key{
      fmt::format("Add a SELECT that finds the rows' {}, and follow the plan for each.", listed(table.key))};
  if (fields["withClause"] || fields["fromClause"] || fields["usingClause"] ||
      fields["selectStmt"].fields()["fromClause"])
    return unplanned(write, "A write that draws on other rows has no plan.", by_key);
  if (!write["InsertStmt"]) {
    TRY(split_condition(fields["whereClause"], scope, ""));
    const Names equated = TRY(equated_columns());
    if (!has_all(equated, table.key)) {
      return unplanned(
          write,
          fmt::format("A write plan starts from the key of {}, and this WHERE does not give it.", table.name),
          by_key);
    }
  }
  model_.findings.push_back(
      {Finding::Kind::kNote, statement_.place, query_.name,
       fmt::format("It is a write, and is not translated: follow the write plan of {}, one row at a time.",
                   table.name)});
  return {};
}

Result<> QueryReader::check_assignments(Node targets, const SourceTable& table) {
  const Names names = TRY(target_columns(targets, table, statement_));
  if (has_any(names, table.key))
    return unplanned(targets, "A change of primary key has no plan.",
                     {"Delete the row, and insert it again."});
  const Names excluded = without(names, table.updated_columns.value_or(names));
  if (excluded.empty()) return {};
  return unplanned(targets,
                   fmt::format("The `-- writes:` of {} has no update of {}, so there is no plan for it.",
                               table.name, listed(excluded)),
                   {"Add the update to that comment."});
}

}  // namespace sibila::design
