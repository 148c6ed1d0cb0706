#pragma once

#include <optional>

#include "base/bytes.h"

namespace sibila::protocol {

/// Appends `plain` as one LZ4 block.
void append_compressed(Bytes& out, BytesView plain);
/// False unless `block` holds exactly `size` bytes.
bool append_decompressed(Bytes& out, BytesView block, std::size_t size);

void append_snappy(Bytes& out, BytesView plain);
/// The size that a Snappy block claims to hold. Nothing if it is no such block.
std::optional<std::size_t> size_in_snappy(BytesView block);
/// False if the block is not valid.
bool append_from_snappy(Bytes& out, BytesView block);

}  // namespace sibila::protocol
