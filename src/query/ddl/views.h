#pragma once

#include "query/ddl/draft.h"

/// A view's options, and what becomes of it when its tables change. `keyspace` then has the change already.
namespace sibila::query::ddl {

inline constexpr std::string_view kOutlivesOption = "totals_outlive_rows";
/// Cassandra's, for refusing a gc_grace_seconds of 0 in a view or in its table.
inline constexpr std::string_view kGraceReason = "since this value is used to TTL undelivered updates";

/// As set_table_options(), but for what a view cannot have.
Result<> set_view_options(schema::TableOptions& options, const cql::Properties& properties);

/// Gives the views the columns that their queries now have, or refuses a change that would break one.
Result<> follow_columns(schema::Keyspace& keyspace, const Draft& draft);
/// The same for a user type that is altered or dropped. What a view has already computed must stay right.
Result<> follow_types(schema::Keyspace& keyspace, const Draft& draft);
/// Before follow_columns(). The draft still has the old names.
Result<> follow_renames(schema::Keyspace& keyspace, const schema::Table& renamed, const Draft& draft);
Result<> follow_truncate(schema::Keyspace& keyspace, const schema::Table& table, Draft& draft);

}  // namespace sibila::query::ddl
