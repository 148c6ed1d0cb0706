#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "net/stream.h"

namespace sibila::net {

/// Certificates and keys as PEM text.
struct TlsSettings {
  /// The only authorities to trust. Empty means the system's.
  std::string authorities;
  /// The chain to present when the server asks for one, and its unencrypted key. Both or neither.
  std::string certificate;
  std::string private_key;
};

/// Parsed settings for TLS 1.2 or newer, shared by any number of connections and threads.
struct TlsContext;
using TlsContextPtr = std::shared_ptr<TlsContext>;

/// The error (kConfiguration) names the part that is not usable.
Result<TlsContextPtr> make_tls_context(const TlsSettings& settings);

/// How one connection uses TLS. The server's chain is always verified.
struct TlsOptions {
  TlsContextPtr context;
  /// Sent as SNI. Empty means the host that was dialled, unless that is a numeric address.
  std::string server_name;
  /// The DNS name or address that the certificate must hold. Empty means the host that was dialled.
  std::string verified_name;
};

/// The client's end of TLS over a stream that has not been started. `host` is the one that was dialled.
std::unique_ptr<Stream> under_tls(std::unique_ptr<Stream> plain, const TlsOptions& options,
                                  const std::string& host);

}  // namespace sibila::net
