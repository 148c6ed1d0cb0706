#pragma once

#include "base/result.h"
#include "cql/schema_statements.h"
#include "schema/options.h"

namespace sibila::query::ddl {

/// Checks the options that a WITH clause gives, and sets them. It lets `id` pass, for the caller.
Result<> set_table_options(schema::TableOptions& options, const cql::Properties& properties);

/// Whether the stock cassandra.yaml has a memtable configuration of that name.
bool is_stock_memtable(std::string_view name);

/// The map options, as Cassandra would show them again.
Result<schema::OptionMap> read_caching(schema::OptionMap given);
Result<schema::OptionMap> read_compaction(schema::OptionMap given);
Result<schema::OptionMap> read_compression(schema::OptionMap given);

}  // namespace sibila::query::ddl
