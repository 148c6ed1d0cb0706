#pragma once

#include "base/bytes.h"
#include "base/result.h"
#include "types/type.h"

/// A value is its native-protocol bytes, and means something only beside its Type. Zero bytes are the
/// "empty value", which most types allow and which is not null.
namespace sibila::types {

/// Refuses (kInvalid, in Cassandra's words) bytes that are no value of `type`, at any depth.
Result<> validate(const Type& type, BytesView value);

/// Negative, zero or positive, in ascending CQL order; the empty value is first. Both must be valid.
int compare(const Type& type, BytesView a, BytesView b);

/// A valid value with its sets and maps sorted and without duplicates, at every depth. Drivers send them
/// in any order, and compare() and keys rely on this one.
Bytes normalize(const Type& type, BytesView value);

/// False when normalize() can only return its argument, so that a caller may skip the copy.
bool needs_normalizing(const Type& type);

/// Whether the empty value stands for no value at all, as for int, and unlike text and blob.
/// Functions take such an argument as null.
bool empty_is_meaningless(const Type& type);

bool is_utf8(BytesView text);

/// compare() as an ordering for sorted containers and algorithms.
struct ValueLess {
  const Type* type;

  bool operator()(BytesView a, BytesView b) const { return compare(*type, a, b) < 0; }
};

}  // namespace sibila::types
