#include "protocol/compression.h"

#include <lz4.h>
#include <snappy.h>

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

void append_snappy(Bytes& out, BytesView plain) {
  const std::size_t start = out.size();
  std::size_t size = snappy::MaxCompressedLength(plain.size());
  out.resize(start + size);
  snappy::RawCompress(plain.data(), plain.size(), out.data() + start, &size);
  out.resize(start + size);
}

std::optional<std::size_t> size_in_snappy(BytesView block) {
  std::size_t size = 0;
  if (!snappy::GetUncompressedLength(block.data(), block.size(), &size)) return std::nullopt;
  return size;
}

bool append_from_snappy(Bytes& out, BytesView block) {
  // It is checked first, so that a small frame cannot claim a large buffer.
  if (!snappy::IsValidCompressedBuffer(block.data(), block.size())) return false;
  const std::size_t start = out.size();
  out.resize(start + size_in_snappy(block).value_or(0));
  return snappy::RawUncompress(block.data(), block.size(), out.data() + start);
}

}  // namespace sibila::protocol
