#include "net/endpoint.h"

#include <array>

#include <arpa/inet.h>
#include <fmt/core.h>

#include "base/text.h"

namespace sibila::net {

std::string to_string(const Endpoint& endpoint) {
  if (endpoint.host.contains(':')) return fmt::format("[{}]:{}", endpoint.host, endpoint.port);
  return fmt::format("{}:{}", endpoint.host, endpoint.port);
}

std::optional<Endpoint> parse_endpoint(std::string_view text, std::uint16_t default_port) {
  std::optional<std::uint16_t> port = default_port;
  if (const std::size_t colon = text.rfind(':');
      colon != std::string_view::npos && !text.ends_with(']') && !parse_address(text)) {
    port = parse_integer<std::uint16_t>(text.substr(colon + 1));
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (text.empty() || !port) return std::nullopt;
  return Endpoint{std::string(text), *port};
}

std::optional<Bytes> parse_address(std::string_view text) {
  const bool is_v6 = text.contains(':');
  Bytes address(is_v6 ? sizeof(in6_addr) : sizeof(in_addr), '\0');
  if (::inet_pton(is_v6 ? AF_INET6 : AF_INET, std::string(text).c_str(), address.data()) != 1)
    return std::nullopt;
  return address;
}

std::string format_address(BytesView address) {
  if (address.size() != sizeof(in_addr) && address.size() != sizeof(in6_addr)) return {};
  std::array<char, INET6_ADDRSTRLEN> text{};
  return ::inet_ntop(address.size() == sizeof(in_addr) ? AF_INET : AF_INET6, address.data(), text.data(),
                     text.size());
}

bool is_loopback(std::string_view address) {
  const Bytes bytes = parse_address(address).value_or("");
  return bytes.size() == sizeof(in_addr) ? bytes[0] == IN_LOOPBACKNET : bytes == parse_address("::1");
}

}  // namespace sibila::net
