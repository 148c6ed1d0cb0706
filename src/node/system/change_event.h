#pragma once

#include "node/system/computed_rows.h"

namespace sibila::node {

/// The columns of system.changes that describe a change (replica/changes/change.h), which has been checked
/// against the table. The cells of columns that have since been dropped are left out.
Result<ComputedRow> describe_change(const schema::Table& table, BytesView change);

}  // namespace sibila::node
