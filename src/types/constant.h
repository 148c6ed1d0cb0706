#pragma once

#include <string_view>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/result.h"
#include "types/type.h"

namespace sibila::types {

/// The valid, normalized value that Cassandra reads from the text of a constant or of a JSON string. That is
/// what parse_scalar() reads, and these spellings, which in a user's file would more likely be mistakes:
///
///   boolean         nothing at all, for false
///   float, double   Java's literals: 1.5f, 2d, 0x1.8p1
///   inet            fewer than four parts, the last of which fills the rest: 10.1 for 10.0.0.1
///   timestamp       now
///   tuple           its fields between colons, with @ for null and a backslash before a : or @ of their own
///   collection      its bytes in hexadecimal, as a field of a tuple; a vector likewise
Result<Bytes> parse_constant(const Type& type, std::string_view text, const Clock& clock);

/// The normalized value whose bytes `digits` spell in hexadecimal, if they are one.
Result<Bytes> parse_value_in_hex(const Type& type, std::string_view digits);

}  // namespace sibila::types
