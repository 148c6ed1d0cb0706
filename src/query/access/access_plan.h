#pragma once

#include "query/plan.h"

namespace sibila::query::access {

/// For a statement that holds a cql::AccessStatement.
PlanPtr plan(std::shared_ptr<const cql::Parsed> parsed, std::string_view current_keyspace);

}  // namespace sibila::query::access
