#pragma once

#include "base/result.h"
#include "cql/statement.h"
#include "query/access/identity.h"
#include "schema/schema.h"

namespace sibila::query::access {

/// Whether authorize() would allow it under any schema.
bool is_exempt(const cql::Statement& statement, const Identity& identity);

/// The one check of rights, which every execution of every statement passes first. What it has no rule for
/// is closed: a new kind of statement is for superusers, and a new system table needs a grant.
Result<> authorize(const cql::Statement& statement, std::string_view current_keyspace,
                   const Identity& identity, const schema::Schema& schema);

}  // namespace sibila::query::access
