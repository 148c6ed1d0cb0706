#pragma once

#include "query/environment.h"
#include "schema/schema.h"

namespace sibila::node {

/// System tables have no stored data, and so no generation of their own.
inline constexpr schema::Generation kSystemGeneration = 0;

/// The keyspaces that drivers and tools read, with Cassandra's names and columns.
schema::Schema system_keyspaces(const query::Environment& environment);

}  // namespace sibila::node
