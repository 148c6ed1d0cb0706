#include "design/output/prose.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/output/output.h"
#include "design/tables/view_select.h"

namespace sibila::design {
namespace {

std::string column_list(const std::vector<Column>& columns) {
  return join(mapped(columns, &Column::cql));
}

std::string primary_key(const Table& table) {
  const std::vector<Column> clustering = table.with_role(Role::kClustering);
  return fmt::format("PRIMARY KEY (({}){}{})", column_list(table.with_role(Role::kPartition)),
                     clustering.empty() ? "" : ", ", column_list(clustering));
}

Names table_options(const Table& table) {
  Names options;
  const Names order = mapped(table.with_role(Role::kClustering), [](const Column& one) {
    return one.cql() + (one.is_descending ? " DESC" : " ASC");
  });
  if (!order.empty()) options.push_back("CLUSTERING ORDER BY (" + join(order) + ")");
  // A view's rows expire with those of its base table.
  if (table.ttl > 0 && !table.is_view())
    options.push_back(fmt::format("default_time_to_live = {}", table.ttl));
  return options;
}

}  // namespace

std::vector<const Table*> all_tables(const Design& design) {
  std::vector<const Table*> tables;
  for (const Table& table : design.tables) {
    tables.push_back(&table);
    if (table.directory) tables.push_back(table.directory.get());
  }
  return tables;
}

std::string create_table(const Table& table) {
  const Names options = table_options(table);
  const std::string with = options.empty() ? "" : "WITH " + join(options, "\n  AND ");
  if (table.is_view()) {
    // A query that no view can hold has been refused.
    return fmt::format("CREATE MATERIALIZED VIEW {} AS\n{}\n  {}{}{};", table.cql(), *view_select(table),
                       primary_key(table), with.empty() ? "" : "\n  ", with);
  }
  std::string text = fmt::format("CREATE TABLE {} (\n", table.cql());
  for (const Column& column : table.columns)
    text += fmt::format("  {} {}{},\n", column.cql(), column.type(),
                        column.role == Role::kStatic ? " STATIC" : "");
  return fmt::format("{}  {}\n){}{};", text, primary_key(table), with.empty() ? "" : " ", with);
}

std::string cql_comment(std::string_view line) {
  std::string text = line.empty() ? "--" : "-- ";
  for (const char c : line) text += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? ' ' : c;
  return text;
}

std::string describe_passed_over(const Design& design) {
  const std::vector<Place>& places = design.model.passed_over;
  if (places.empty()) return "";
  Names lines;
  for (std::size_t i = 0; i < places.size(); ++i)
    lines.push_back(i > 0 && places[i].file == places[i - 1].file ? std::to_string(places[i].line)
                                                                  : places[i].describe());
  return fmt::format(
      "Passed over, as having no bearing on rows (settings, owners, grants, sequences, plain indexes): {}.",
      join(lines));
}

Names describe_finding(const Finding& finding) {
  Names lines{fmt::format("{}: {}: {}{}{}", finding.place.describe(), finding.kind_name(), finding.subject,
                          finding.subject.empty() ? "" : ": ", finding.message)};
  for (const std::string& choice : finding.choices) lines.push_back("  - " + choice);
  return lines;
}

}  // namespace sibila::design
