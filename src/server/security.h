#pragma once

#include "model/backend.h"
#include "net/tls.h"

namespace sibila::server {

/// When a client must log in.
enum class Logins {
  kNever,
  /// Judged at each new connection, since another node may make the first role while this one serves.
  kOnceThereAreRoles,
  kAlways,
};

/// What a server asks of those who connect.
struct Security {
  Logins logins = Logins::kNever;
  /// With it, clients must use TLS.
  net::TlsContextPtr client_tls;
  /// With it, other nodes may connect, by mutual TLS.
  net::TlsContextPtr node_tls;
  /// Holds the roles. The server sets it.
  const model::Backend* backend = nullptr;

  bool wants_password() const {
    return logins == Logins::kOnceThereAreRoles ? !backend->schema()->roles.empty()
                                                : logins == Logins::kAlways;
  }
  /// A node's messages pass no check of rights, so only a server that asks nothing of anybody takes them
  /// unproven.
  bool is_open() const { return !client_tls && !node_tls && !wants_password(); }
};

}  // namespace sibila::server
