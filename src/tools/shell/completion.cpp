#include "tools/shell/completion.h"

#include <set>

#include "base/text.h"
#include "cql/identifier.h"

namespace sibila::tools {

std::vector<std::string> completions(Session& session, std::string_view statement, std::string_view word) {
  std::set<std::string> found;
  const auto offer = [&](const std::string& candidate) {
    if (equals_ignoring_case(std::string_view(candidate).substr(0, word.size()), word))
      found.insert(candidate);
  };
  const std::string text = to_lower(statement);
  const Rows columns =
      session.execute("SELECT keyspace_name, table_name, column_name FROM system_schema.columns")
          .value_or(Rows());
  for (const Row row : columns) {
    const auto name = [&](std::size_t position) {
      return cql::quote_if_needed(row.get<std::string>(position).value_or(""));
    };
    offer(word.contains('.') ? name(0) + "." + name(1) : name(0));
    const bool is_current = row.get<std::string>(0) == session.keyspace();
    if (is_current) offer(name(1));
    if (is_current || text.contains(to_lower(name(0) + "." + name(1)))) offer(name(2));
  }
  const bool lower_case = !word.empty() && to_lower(word) == word;
  for (const std::string_view keyword : cql::keywords())
    offer(lower_case ? to_lower(keyword) : to_upper(keyword));
  return {found.begin(), found.end()};
}

}  // namespace sibila::tools
