#include "design/model/table.h"

#include "base/text.h"
#include "cql/identifier.h"
#include "design/model/lists.h"

namespace sibila::design {

std::string Column::cql() const {
  // These two are not reserved, but are keywords where they follow SELECT.
  return name == "json" || name == "distinct" ? quote(name, '"') : cql::quote_if_needed(name);
}

const Column* Table::holding(const Term& term) const {
  return find_by(columns, term, &Column::term);
}

std::vector<Column> Table::with_role(Role role) const {
  std::vector<Column> found = columns;
  std::erase_if(found, [&](const Column& column) { return column.role != role; });
  return found;
}

std::vector<Column> Table::key() const {
  return {columns.begin(), std::ranges::find_if_not(columns, &Column::is_key)};
}

bool Table::has_duty(Query::Duty duty) const {
  return find_by(queries, duty, &Query::duty) != nullptr;
}

std::string Table::cql() const {
  return cql::quote_if_needed(name);
}

}  // namespace sibila::design
