#pragma once

#include "design/model/table.h"

// In a design with views, each fact is written once, to the base table of its source.
namespace sibila::design {

/// One for each source that has a key. All of that is the partition key, so a partition is one row whatever
/// the volumes, and no change to the queries can change a base table.
std::vector<Table> base_tables(const SourceTables& sources);

/// Whether it asks for rows of its root alone, by their primary key.
bool is_served_by_base(const Query& query);

}  // namespace sibila::design
