#pragma once

#include "node/computed_table.h"
#include "schema/schema.h"

namespace sibila::node {

/// The rows of the table in system_schema or system_virtual_schema that `read` is for.
std::vector<ComputedRow> schema_rows(const model::Read& read, const schema::Schema& schema);

}  // namespace sibila::node
