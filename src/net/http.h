#pragma once

#include <string>

#include "base/result.h"
#include "net/connect.h"

namespace sibila::net {

struct HttpResponse {
  int status = 0;
  std::string body;
};

/// One blocking GET of `path`, over TLS if the options say so; their timeout bounds the reply too.
/// Redirects are not followed, and a body over 1 MiB is refused. The error is kConnection.
Result<HttpResponse> http_get(const Endpoint& server, const std::string& path, const ConnectOptions& options);

}  // namespace sibila::net
