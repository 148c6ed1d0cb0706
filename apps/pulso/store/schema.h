#pragma once

#include <string>

#include "base/result.h"
#include "sibila/session.h"

namespace pulso::store {

/// Makes whatever is absent: the keyspace, its tables, their columns. Leaves the session in the keyspace.
/// `replication` is a number of copies in each data centre, or a CQL map.
sibila::Result<> ensure_schema(sibila::Session& session, const std::string& keyspace,
                               const std::string& replication);

}  // namespace pulso::store
