#pragma once

#include "cql/access_statements.h"
#include "protocol/messages.h"
#include "query/access/caller.h"

/// The LIST statements, which show each caller what it may see. With no rows, the reply has no columns
/// either.
namespace sibila::query::access {

Result<protocol::Reply> list(const cql::ListRoles& statement, const Caller& caller);
Result<protocol::Reply> list_users(const Caller& caller);
Result<protocol::Reply> list(const cql::ListPermissions& statement, const Caller& caller,
                             std::string_view current_keyspace);

}  // namespace sibila::query::access
