#pragma once

#include <string_view>

#include "base/result.h"
#include "cql/schema_statements.h"
#include "protocol/messages.h"
#include "query/environment.h"
#include "schema/schema.h"

namespace sibila::query::describe {

/// One page of a DESCRIBE statement's rows.
Result<protocol::Rows> run(const cql::Describe& statement, const schema::Schema& schema,
                           std::string_view current_keyspace, const protocol::QueryOptions& options,
                           const Topology& topology);

}  // namespace sibila::query::describe
