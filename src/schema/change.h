#pragma once

#include "base/result.h"
#include "schema/schema.h"

/// The difference between two schemas, as an entry of the metadata log.
namespace sibila::schema {

/// Leaves out every keyspace, table, type and role that has the same pointer in both.
Bytes encode_change(const Schema& before, const Schema& after);

/// Turns `before` into `after`.
Result<> apply_change(Schema& schema, BytesView change);

}  // namespace sibila::schema
