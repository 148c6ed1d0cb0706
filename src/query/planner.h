#pragma once

#include <functional>

#include "query/plan.h"

namespace sibila::query {

using SchemaListener = std::function<void(const protocol::SchemaChange&)>;

/// A statement, from its text to its plan. Immutable.
struct Planned {
  std::shared_ptr<const cql::Parsed> parsed;
  std::string keyspace;  ///< The current one when it was planned.
  std::vector<protocol::ColumnSpec> markers;
  PlanPtr plan;
};
using PlannedPtr = std::shared_ptr<const Planned>;

/// The plan tells `listener` of a change of schema, so that must outlive it.
Result<PlannedPtr> plan_statement(std::shared_ptr<const cql::Parsed> parsed, std::string_view keyspace,
                                  const schema::Schema& schema, const Environment& environment,
                                  const SchemaListener& listener);

}  // namespace sibila::query
