#pragma once

#include <string>

#include "base/result.h"
#include "sibila/session.h"

namespace pulso::store {

/// Makes the keyspace if it is absent. `replication` is a number of copies in each data centre, or a CQL map.
/// If it is empty, each data centre gets three copies, or one on each node if it has fewer.
///
/// Returns what whoever runs Pulso on a cluster should know of its copies, or else nothing.
sibila::Result<std::string> ensure_keyspace(sibila::Session& session, const std::string& keyspace,
                                            const std::string& replication);

}  // namespace pulso::store
