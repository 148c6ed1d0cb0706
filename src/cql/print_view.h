#pragma once

#include <string>

#include "cql/view_statements.h"

/// A view's query as CQL that reads back, with every name quoted that needs it.
namespace sibila::cql {

std::string write_selector(const Term& term);
std::string to_cql(const ViewCondition& condition);
/// A clause to each line, as DESCRIBE shows them. Tables are named with `keyspace`, unless that is empty.
std::string to_cql(const ViewQuery& query, std::string_view keyspace);

}  // namespace sibila::cql
