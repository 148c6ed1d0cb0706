#pragma once

#include "design/model/table.h"

namespace sibila::design {

/// The `bases`, and then the tables for the queries that those do not serve, each with a name, in the order
/// of the queries. Those share a table that can.
std::vector<Table> place(std::vector<Table> bases, std::vector<const Query*> queries, const Limits& limits);

/// Null if there is none.
const Table* table_serving(const std::vector<Table>& tables, const Query& query);

}  // namespace sibila::design
