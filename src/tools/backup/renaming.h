#pragma once

#include "base/result.h"
#include "schema/schema.h"

namespace sibila::tools {

/// A schema of only that keyspace, under another name. Its tables have new ids, so it can stand beside the
/// one that it came from.
Result<schema::Schema> renamed(const schema::Keyspace& keyspace, const std::string& name);

}  // namespace sibila::tools
