#pragma once

#include "net/tls.h"

namespace sibila::server {

/// What a server asks of those who connect.
struct Security {
  bool wants_password = false;
  /// With it, clients must use TLS.
  net::TlsContextPtr client_tls;
  /// With it, other nodes may connect, by mutual TLS.
  net::TlsContextPtr node_tls;

  /// A node's messages pass no check of rights, so only a server that asks nothing of anybody takes them
  /// unproven.
  bool is_open() const { return !wants_password && !client_tls && !node_tls; }
};

}  // namespace sibila::server
