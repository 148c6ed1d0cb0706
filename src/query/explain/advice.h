#pragma once

#include <optional>
#include <string>

#include "query/plan.h"

namespace sibila::query {

/// Plans a SELECT. A refusal for filtering goes on, after an empty line, with advise().
Result<PlanPtr> plan_select(const cql::Select& select, const Planning& planning);

/// Whether a SELECT was refused because the keys do not serve its WHERE clause.
bool is_filtering_refusal(const Error& error);

/// A table is right for any server, since Cassandra ships with its views turned off.
enum class Remedies { kTable, kAny };

/// The statement that creates the index, the view or the table that would serve the query, with a sentence
/// before it and some after. The planner has accepted the query on that. Nothing if no key would help.
std::optional<std::string> advise(const cql::Select& select, const Planning& planning, Remedies remedies);

}  // namespace sibila::query
