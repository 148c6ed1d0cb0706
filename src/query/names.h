#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "cql/term.h"
#include "schema/schema.h"

/// Finds what statements name, or says why not in Cassandra's words.
namespace sibila::query {

/// The keyspace that `name` gives, or else the current one.
Result<std::string> keyspace_of(const cql::QualifiedName& name, std::string_view current_keyspace);

Result<schema::TablePtr> find_table(const schema::Schema& schema, const cql::QualifiedName& name,
                                    std::string_view current_keyspace);

Result<const schema::Column*> find_column(const schema::Table& table, std::string_view name);

/// keyspace.table, as a statement must spell it.
std::string qualified_name(const schema::Table& table);
/// "a, b".
std::string column_names(std::span<const schema::Column> columns);

}  // namespace sibila::query
