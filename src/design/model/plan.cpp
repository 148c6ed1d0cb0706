#include "design/model/plan.h"

#include "base/text.h"

namespace sibila::design {

std::string Operation::name() const {
  if (kind == Kind::kUpdate) return "UPDATE " + table->name + " SET " + join(columns);
  return (kind == Kind::kInsert ? "INSERT INTO " : "DELETE FROM ") + table->name;
}

}  // namespace sibila::design
