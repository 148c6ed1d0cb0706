#pragma once

#include "base/result.h"
#include "cql/statement.h"
#include "model/read.h"
#include "query/access/identity.h"
#include "schema/schema.h"

namespace sibila::query::access {

/// Whether authorize() would allow it under any schema.
bool is_exempt(const cql::Statement& statement, const Identity& identity);

/// The one check of rights, which every execution of every statement passes first. What it has no rule for
/// is closed: a new kind of statement is for superusers, and a new system table needs a grant.
Result<> authorize(const cql::Statement& statement, std::string_view current_keyspace,
                   const Identity& identity, const schema::Schema& schema);

/// Whether it is system.changes, which anybody may query, and whose rows show those of other tables.
inline bool shows_changes(const schema::Table& table) {
  return table.system_rules.audience == schema::SystemRules::Audience::kEveryone && table.name == "changes";
}
/// For a read of that. It takes the right to SELECT from each table that its partition keys name, and those
/// are known only once the values are bound.
Result<> authorize_changes(const model::Read& read, const Identity& identity, const schema::Schema& schema);

}  // namespace sibila::query::access
