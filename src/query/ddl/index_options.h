#pragma once

#include "base/result.h"
#include "cql/schema_statements.h"
#include "schema/table.h"

namespace sibila::query::ddl {

/// Whether a storage-attached index may hold that part of the column, with those options.
Result<> check_attached_index(const schema::Column& column, schema::IndexTarget target,
                              const cql::PropertyMap& options);

}  // namespace sibila::query::ddl
