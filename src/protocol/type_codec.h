#pragma once

#include "base/bytes.h"
#include "types/type.h"

/// Types as the metadata of results describes them.
namespace sibila::protocol {

/// A type that `version` has no id for goes by the name of Cassandra's Java class, as drivers expect.
void append_type(Bytes& out, const types::Type& type, int version);

/// Never null. A class that is unknown here reads as blob. Damage fails `in`.
types::TypePtr take_type(ByteReader& in);

}  // namespace sibila::protocol
