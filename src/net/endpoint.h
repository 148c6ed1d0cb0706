#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace sibila::net {

/// A host, by name or by numeric address (IPv6 without brackets), and a port.
struct Endpoint {
  std::string host;
  std::uint16_t port = 0;

  auto operator<=>(const Endpoint&) const = default;
};

/// `host:port`, with an IPv6 address in brackets.
std::string to_string(const Endpoint& endpoint);

/// HOST or HOST:PORT, with an IPv6 address in brackets if it has a port.
std::optional<Endpoint> parse_endpoint(std::string_view text, std::uint16_t default_port);

/// The 4 or 16 bytes of a numeric address, as CQL's `inet` holds them; nothing for a name.
std::optional<Bytes> parse_address(std::string_view text);
/// The reverse. Empty for any other number of bytes.
std::string format_address(BytesView address);

/// Whether a numeric address can be reached from this machine only.
bool is_loopback(std::string_view address);

}  // namespace sibila::net
