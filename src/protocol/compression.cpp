#include "protocol/compression.h"

#include <lz4.h>

namespace sibila::protocol {

void append_compressed(Bytes& out, BytesView plain) {
  const std::size_t start = out.size();
  const int size = static_cast<int>(plain.size());
  const int room = LZ4_compressBound(size);
  out.resize(start + room);
  out.resize(start + LZ4_compress_default(plain.data(), out.data() + start, size, room));
}

bool append_decompressed(Bytes& out, BytesView block, std::size_t size) {
  // LZ4 packs no more than this, so a small frame cannot claim a large buffer.
  constexpr std::size_t kMaxRatio = 255;
  if (size > block.size() * kMaxRatio) return false;
  const std::size_t start = out.size();
  out.resize(start + size);
  const int wanted = static_cast<int>(size);
  return LZ4_decompress_safe(block.data(), out.data() + start, static_cast<int>(block.size()), wanted) ==
         wanted;
}

}  // namespace sibila::protocol
