#pragma once

#include "node/computed_table.h"
#include "schema/schema.h"

namespace sibila::node {

/// The rows of a table of system_auth.
std::vector<ComputedRow> auth_rows(std::string_view table, const schema::Schema& schema);

}  // namespace sibila::node
