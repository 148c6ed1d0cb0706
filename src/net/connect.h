#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "net/endpoint.h"
#include "net/event_loop.h"
#include "net/stream.h"
#include "net/tls.h"

namespace sibila::net {

struct ConnectOptions {
  /// For the look-up and the connection. A TLS handshake happens on the stream, and fails as that does.
  std::chrono::milliseconds timeout{5000};
  std::optional<TlsOptions> tls;
};

/// Tries each address of the host in turn. Call it on `loop`; `done` runs there, never inline, and is dropped
/// unrun if the loop is destroyed first. The error is kConnection, and names the endpoint and the cause.
void connect(EventLoop& loop, Endpoint endpoint, ConnectOptions options,
             Completion<std::unique_ptr<Stream>> done);

/// The numeric addresses of `host`, at least one, IPv4 first. Blocks unless `host` is numeric already.
Result<std::vector<std::string>> resolve(const std::string& host);
/// Likewise without blocking. Call it on `loop`; `done` is as for connect().
void resolve(EventLoop& loop, const std::string& host, Completion<std::vector<std::string>> done);

}  // namespace sibila::net
