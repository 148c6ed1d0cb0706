#include "design/model/plan.h"

#include "base/text.h"
#include "design/model/lists.h"

namespace sibila::design {

std::string Operation::name() const {
  if (kind == Kind::kUpdate) return "UPDATE " + table->name + " SET " + join(columns);
  return (kind == Kind::kInsert ? "INSERT INTO " : "DELETE FROM ") + table->name;
}

bool concerns(const WriteRule& rule, const Operation& operation) {
  if (operation.kind == Operation::Kind::kInsert) return rule.is_on_insert;
  if (operation.kind == Operation::Kind::kDelete) return rule.is_on_delete;
  return rule.is_on_update && (rule.columns.empty() || has_any(rule.columns, operation.columns));
}

}  // namespace sibila::design
