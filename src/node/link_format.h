#pragma once

#include <optional>

#include "base/bytes.h"
#include "base/result.h"

/// What nodes send each other. They share the clients' port, and it is no version of the native protocol.
///
///     connection   opening  frame...            under TLS, all but the opening
///     opening      magic (4)  version (1)  purpose (1)
///     frame        size (4)  checksum (8)  message
///
/// Only the node that dials sends an opening. The checksum is the store's, XXH3, of the message.
namespace sibila::node {

inline constexpr BytesView kLinkMagic = "SIBL";
/// In its place, if the frames travel under mutual TLS.
inline constexpr BytesView kTlsLinkMagic = "SIBT";
inline constexpr std::size_t kOpeningSize = 6;
inline constexpr std::size_t kLargestMessage = std::size_t{256} << 20;

enum class LinkPurpose : char { kControl = 'C', kData = 'D' };

Bytes make_opening(bool has_tls, LinkPurpose purpose);
/// Of bytes that start with a magic; nothing if it has not all come. It refuses another release's version.
Result<std::optional<LinkPurpose>> read_opening(BytesView input);

void append_frame(Bytes& out, BytesView message);
/// Takes the first whole frame's message from `input`; nothing if it has not all come.
Result<std::optional<BytesView>> take_message(BytesView& input);

}  // namespace sibila::node
