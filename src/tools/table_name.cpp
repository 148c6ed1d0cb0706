#include "tools/table_name.h"

#include <algorithm>

#include "base/nearest.h"
#include "base/text.h"
#include "cql/identifier.h"

namespace sibila::tools {

std::string without_quotes(std::string_view name) {
  return std::string(name.size() > 1 && name.starts_with('"') && name.ends_with('"')
                         ? name.substr(1, name.size() - 2)
                         : name);
}

std::string TableName::to_cql() const {
  return cql::quote_if_needed(keyspace) + "." + cql::quote_if_needed(table);
}

Result<TableName> find_table(Session& session, std::string_view name) {
  std::vector<TableName> known;
  for (const char* query : {"SELECT keyspace_name, table_name FROM system_schema.tables",
                            "SELECT keyspace_name, view_name FROM system_schema.views"}) {
    const Rows rows = TRY(session.execute(query));
    for (const Row row : rows) known.push_back({TRY(row.get<std::string>(0)), TRY(row.get<std::string>(1))});
  }
  const std::size_t point = name.find('.');
  const bool has_keyspace = point != std::string_view::npos;
  const TableName typed{has_keyspace ? without_quotes(name.substr(0, point)) : session.keyspace(),
                        without_quotes(has_keyspace ? name.substr(point + 1) : name)};
  for (const std::string& keyspace : {typed.keyspace, to_lower(typed.keyspace)}) {
    for (const std::string& table : {typed.table, to_lower(typed.table)}) {
      if (std::ranges::count(known, TableName{keyspace, table}) > 0) return TableName{keyspace, table};
    }
  }
  std::vector<std::string> names;
  for (const TableName& one : known) {
    if (typed.keyspace.empty() && equals_ignoring_case(one.table, typed.table))
      return invalid("Name the keyspace too, as in {}", one.to_cql());
    names.push_back(one.keyspace + "." + one.table);
  }
  const std::string whole = typed.keyspace.empty() ? typed.table : typed.keyspace + "." + typed.table;
  return invalid("There is no table {}.{}", whole, suggestion(whole, names));
}

}  // namespace sibila::tools
