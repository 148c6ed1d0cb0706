#pragma once

#include "query/view/view_plan.h"

namespace sibila::query {

/// What keeps Cassandra from taking a view, as the end of "since it ...". Nothing if it is in Cassandra's
/// form. `key` has the names of the view's primary key.
std::optional<std::string> find_own_form(const cql::ViewQuery& query, const ViewPlan& plan,
                                         std::span<const std::string> key);

}  // namespace sibila::query
