#include "node/link_format.h"

#include "store/checksum.h"

namespace sibila::node {
namespace {

/// Nodes that differ in this cannot talk at all. So a change to the messages takes a feature level instead:
/// see cluster/control/feature_level.h.
constexpr std::uint8_t kLinkVersion = 2;
/// Release 0.1.0 sends no version before a TLS handshake. This is the handshake's first byte.
constexpr std::uint8_t kHandshakeRecord = 0x16;

}  // namespace

Bytes make_opening(bool has_tls, LinkPurpose purpose) {
  return Bytes(has_tls ? kTlsLinkMagic : kLinkMagic) + static_cast<char>(kLinkVersion) +
         static_cast<char>(purpose);
}

Result<std::optional<LinkPurpose>> read_opening(BytesView input) {
  ByteReader reader(input.substr(kLinkMagic.size()));
  const std::uint8_t version = reader.take_byte();
  const auto purpose = static_cast<LinkPurpose>(reader.take_byte());
  if (!reader.ok()) return std::nullopt;
  if (version != kLinkVersion) {
    return fail(
        ErrorCode::kProtocol,
        "It speaks {} between nodes, and this one version {}. Run the same release of Sibila on every node",
        version == kHandshakeRecord ? "an earlier version" : fmt::format("version {}", version),
        kLinkVersion);
  }
  if (purpose != LinkPurpose::kControl && purpose != LinkPurpose::kData)
    return fail(ErrorCode::kProtocol, "Its message is malformed");
  return purpose;
}

void append_frame(Bytes& out, BytesView message) {
  std::array<char, sizeof(std::uint32_t) + store::kChecksumSize> header;
  store_big_endian(header.data(), static_cast<std::uint32_t>(message.size()));
  store_big_endian(header.data() + sizeof(std::uint32_t), store::checksum(message));
  out.append(header.data(), header.size()).append(message);
}

Result<std::optional<BytesView>> take_message(BytesView& input) {
  ByteReader reader(input);
  const std::size_t size = reader.take_big_endian<std::uint32_t>();
  if (size > kLargestMessage) return fail(ErrorCode::kProtocol, "Its message is malformed");
  const auto checksum = reader.take_big_endian<std::uint64_t>();
  const BytesView message = reader.take(size);
  if (!reader.ok()) return std::nullopt;
  if (store::checksum(message) != checksum)
    return fail(ErrorCode::kProtocol, "Its message fails its checksum");
  input = reader.rest();
  return message;
}

}  // namespace sibila::node
