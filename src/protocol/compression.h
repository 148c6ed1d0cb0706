#pragma once

#include "base/bytes.h"

namespace sibila::protocol {

/// Appends `plain` as one LZ4 block.
void append_compressed(Bytes& out, BytesView plain);
/// False unless `block` holds exactly `size` bytes.
bool append_decompressed(Bytes& out, BytesView block, std::size_t size);

}  // namespace sibila::protocol
