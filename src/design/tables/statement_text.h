#pragma once

#include "base/text.h"
#include "design/model/plan.h"
#include "design/model/table.h"

namespace sibila::design {

/// Adds a value to the statement, and gives the text that stands for it: a marker, or a small number itself.
inline std::string marker(Statement& statement, const Term& value) {
  if (value.op == Op::kConstant && value.type.ends_with("int") && parse_integer<std::int32_t>(value.text))
    return value.text;
  statement.values.push_back(value);
  return "?";
}

/// "a = ?" for each of the columns, with the values that `value_of` gives them.
template <typename ValueOf>
Names equations(Statement& statement, const std::vector<Column>& columns, const ValueOf& value_of) {
  Names parts;
  for (const Column& column : columns)
    parts.push_back(column.cql() + " = " + marker(statement, value_of(column.term)));
  return parts;
}

}  // namespace sibila::design
