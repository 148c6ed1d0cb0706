#pragma once

#include <map>

#include "views/tables.h"

namespace sibila::views {

/// For each group, the hashes of the members that have changed.
using Groups = std::map<RowKey, std::vector<std::uint64_t>>;

/// Makes the view's rows for those groups agree with their members, as a quorum has them now. Like a refresh
/// of a row, it may run any number of times, on any nodes at once.
Async<> refresh_totals(Tables& tables, const KeptView& view, const Groups& groups);

}  // namespace sibila::views
