#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "cql/statement.h"
#include "protocol/messages.h"
#include "query/environment.h"
#include "schema/schema.h"

namespace sibila::query::ddl {

struct Outcome {
  std::optional<schema::Schema> schema;          ///< Nothing if the statement changes nothing.
  std::optional<protocol::SchemaChange> change;  ///< The reply; nothing for no change, and for TRUNCATE.
  std::vector<std::string> warnings;
};

/// Works out what a CREATE, ALTER, DROP or TRUNCATE makes of `schema`. It stores nothing.
Result<Outcome> apply(const cql::Statement& statement, const schema::Schema& schema,
                      std::string_view current_keyspace, const Environment& environment);

/// The type that `name` means in `keyspace`.
Result<types::TypePtr> resolve_type(const cql::TypeName& name, const schema::Keyspace& keyspace);
/// The same, if a column may have that type. A refusal names `added_column`, if there is one.
Result<types::TypePtr> resolve_column_type(const cql::TypeName& name, const schema::Keyspace& keyspace,
                                           std::string_view added_column = {});
Result<> check_type_size(const types::Type& type);

}  // namespace sibila::query::ddl
