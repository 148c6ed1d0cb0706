#pragma once

#include "base/bytes.h"
#include "base/result.h"
#include "types/type.h"

namespace sibila::design {

/// The type that the designer spells so: a native one, or frozen lists of one.
types::TypePtr cql_type(std::string_view spelling);

/// The CQL value of a text as PostgreSQL prints it. A time is cut to milliseconds, and is in UTC unless it
/// has an offset. Any other value that CQL cannot hold exactly is an error, which quotes it.
Result<Bytes> from_postgres(const types::Type& type, std::string_view text);

}  // namespace sibila::design
