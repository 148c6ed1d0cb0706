#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "net/connect.h"
#include "sibila/session.h"

namespace sibila::client {

/// Where one node is dialled.
struct Address {
  net::Endpoint endpoint;
  std::string server_name;  ///< Behind a proxy that routes by TLS name: the node's host id.

  bool operator==(const Address&) const = default;
};

/// How to reach a cluster.
struct Route {
  std::vector<Address> contacts;
  /// Whether every node is reached through the contacts' endpoint, by its host id.
  bool through_proxy = false;
  net::ConnectOptions connect;
  std::string username;
  std::string password;
  std::string local_data_centre;
  std::string keyspace;
  bool discovers_nodes = true;
};

inline constexpr std::string_view kUrlScheme = "cql://";

/// From cql://HOST[:PORT][,HOST...][/KEYSPACE].
Result<Route> route_from_url(std::string_view url, const Options& options);

/// From an Astra secure connect bundle. It asks the bundle's metadata service, and so blocks.
Result<Route> route_from_bundle(const std::string& path, const Options& options);

/// HOST, HOST:PORT or [IPV6]:PORT.
Result<net::Endpoint> parse_endpoint(std::string_view text);

}  // namespace sibila::client
