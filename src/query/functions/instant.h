#pragma once

#include "base/bytes.h"
#include "types/type.h"

namespace sibila::query::functions {

/// Of a timestamp, a date or a timeuuid, since 1970.
std::int64_t to_milliseconds(types::TypeKind kind, BytesView value);
/// As a date, or else as a timestamp or a bigint.
Bytes from_milliseconds(types::TypeKind kind, std::int64_t milliseconds);

}  // namespace sibila::query::functions
