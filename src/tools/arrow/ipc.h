#pragma once

#include <span>

#include "tools/arrow/array.h"

/// Arrow's encapsulated IPC messages (arrow.apache.org/docs/format/Columnar.html). Debian 12 has no Arrow
/// library, but has FlatBuffers, in which their headers are written:
///
///   FF FF FF FF | length of the header | header, padded to 8 bytes | the arrays' buffers, each padded so
namespace sibila::tools::arrow {

Bytes encode_schema(std::span<const Field> fields);
/// There is at least one column, and all have the same length.
Bytes encode_batch(std::span<const Array> columns);

}  // namespace sibila::tools::arrow
