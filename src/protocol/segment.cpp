#include "protocol/segment.h"

#include "base/crc32.h"
#include "protocol/compression.h"

namespace sibila::protocol {
namespace {

constexpr int kLengthBits = 17;
constexpr std::size_t kCrc24Size = 3;
constexpr std::size_t kCrc32Size = 4;

std::size_t segment_header_size(bool compressed) {
  return compressed ? 5 : 3;
}

void append_little_endian(Bytes& out, std::uint64_t value, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) out.push_back(static_cast<char>(value >> (8 * i)));
}

std::uint64_t load_little_endian(BytesView bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

std::uint32_t header_checksum(std::uint64_t header, std::size_t size) {
  std::uint32_t crc = 0x875060;
  for (std::size_t i = 0; i < size; ++i, header >>= 8) {
    crc ^= (header & 0xFF) << 16;
    for (int bit = 0; bit < 8; ++bit) crc = (crc << 1) ^ ((crc & 0x800000) != 0 ? 0x1974F0B : 0);
  }
  return crc;
}

std::uint64_t payload_checksum(BytesView payload) {
  static const std::uint32_t seed = crc32_of("\xFA\x2D\x55\xCA");
  return crc32_of(payload, seed);
}

}  // namespace

void append_segment(Bytes& out, BytesView payload, bool self_contained, bool compressed) {
  Bytes block;
  std::uint64_t plain_size = 0;  // Zero marks a payload that was left as it is.
  if (compressed) append_compressed(block, payload);
  if (compressed && block.size() < payload.size()) {
    plain_size = payload.size();
    payload = block;
  }
  const std::uint64_t header = payload.size() | plain_size << kLengthBits |
                               std::uint64_t{self_contained} << (compressed ? 2 * kLengthBits : kLengthBits);
  const std::size_t size = segment_header_size(compressed);
  append_little_endian(out, header, size);
  append_little_endian(out, header_checksum(header, size), kCrc24Size);
  out.append(payload);
  append_little_endian(out, payload_checksum(payload), kCrc32Size);
}

Result<bool> take_segment(BytesView& input, bool compressed, Bytes& payload) {
  const std::size_t size = segment_header_size(compressed);
  if (input.size() < size + kCrc24Size) return false;
  ByteReader in(input);
  const std::uint64_t header = load_little_endian(in.take(size));
  if (load_little_endian(in.take(kCrc24Size)) != header_checksum(header, size)) {
    return fail(ErrorCode::kProtocol, "CRC mismatch in the header of a segment");
  }
  const BytesView body = in.take(header & kMaxSegmentPayload);
  const std::uint64_t checksum = load_little_endian(in.take(kCrc32Size));
  if (!in.ok()) return false;
  if (checksum != payload_checksum(body)) {
    return fail(ErrorCode::kProtocol, "CRC mismatch in the payload of a segment");
  }
  input = in.rest();
  const std::size_t plain_size = compressed ? (header >> kLengthBits) & kMaxSegmentPayload : 0;
  if (plain_size == 0) {
    payload.append(body);
  } else if (!append_decompressed(payload, body, plain_size)) {
    return fail(ErrorCode::kProtocol, "A segment is not valid LZ4");
  }
  return true;
}

}  // namespace sibila::protocol
