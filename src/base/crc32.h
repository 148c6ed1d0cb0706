#pragma once

#include <cstdint>

#include "base/bytes.h"

namespace sibila {

/// The CRC-32 of zlib and of the native protocol, carried on from `so_far`. It uses the vector instructions
/// that the processor turns out to have.
std::uint32_t crc32_of(BytesView bytes, std::uint32_t so_far = 0);

}  // namespace sibila
