#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cql/access_statements.h"
#include "protocol/messages.h"
#include "query/access/caller.h"

/// What statements make of the schema's roles. Nothing here stores anything, or checks rights.
namespace sibila::query::access {

struct RoleOutcome {
  std::optional<schema::Schema> schema;  ///< Nothing if the statement changes nothing.
  std::vector<std::string> warnings;
};

/// For any statement but LIST. `password_hash` is that of its password, if it has one.
Result<RoleOutcome> change_roles(const cql::AccessStatement& statement, const std::string& password_hash,
                                 const Caller& caller, std::string_view current_keyspace);

/// Gives whoever created a keyspace or a table every permission on it, and forgets those on a dropped one.
void follow_change(schema::Schema& after, const protocol::SchemaChange& change, const Identity& author);

/// Nothing if there is a superuser already.
Result<std::optional<schema::Schema>> with_first_superuser(const schema::Schema& schema,
                                                           const std::string& name,
                                                           const std::string& password_hash);
bool has_superuser(const schema::Schema& schema);

}  // namespace sibila::query::access
