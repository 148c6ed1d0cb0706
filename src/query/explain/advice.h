#pragma once

#include <optional>
#include <string>

#include "query/plan.h"

namespace sibila::query {

/// Plans a SELECT. A refusal for filtering goes on, after an empty line, with advise_table().
Result<PlanPtr> plan_select(const cql::Select& select, const Planning& planning);

/// Whether a SELECT was refused because the keys do not serve its WHERE clause.
bool is_filtering_refusal(const Error& error);

/// The CREATE TABLE whose key would serve the query, with a sentence before it and some after. The planner
/// has accepted the query on that table. Nothing if no key would help.
std::optional<std::string> advise_table(const cql::Select& select, const Planning& planning);

}  // namespace sibila::query
