#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "net/stream.h"

namespace sibila::net {

/// Certificates and keys as PEM text.
struct TlsSettings {
  /// The only authorities to trust. What empty means depends on the kind of context.
  std::string authorities;
  /// The chain to present, and its unencrypted key. A client may have neither.
  std::string certificate;
  std::string private_key;
};

/// Parsed settings for TLS 1.2 or newer, shared by any number of connections and threads.
struct TlsContext;
using TlsContextPtr = std::shared_ptr<TlsContext>;

/// A client's. Without authorities it trusts the system's. Here and below, the error (kConfiguration) names
/// the part that is not usable.
Result<TlsContextPtr> make_tls_context(const TlsSettings& settings);
/// With authorities, every client must show a certificate from one.
Result<TlsContextPtr> make_server_tls_context(const TlsSettings& settings);
/// For either end, among peers who must each show a certificate with `name` as an alternative DNS name.
/// Without authorities it trusts its own certificate alone. Fails if its peers would refuse that one.
Result<TlsContextPtr> make_peer_tls_context(const TlsSettings& settings, const std::string& name);

/// A new key, and a certificate for `name` that it has signed, in one PEM text.
Result<std::string> make_self_signed(const std::string& name);

/// How one connection uses TLS. The server's chain is always verified.
struct TlsOptions {
  TlsContextPtr context;
  /// Sent as SNI. Empty means the host that was dialled, unless that is a numeric address.
  std::string server_name;
  /// The DNS name or address that the certificate must hold. Empty means the host that was dialled.
  std::string verified_name;
  /// Sent in the clear, before the handshake.
  Bytes preamble;
};

/// The client's end of TLS over a stream that has not been started. `host` is the one that was dialled.
std::unique_ptr<Stream> under_tls(std::unique_ptr<Stream> plain, const TlsOptions& options,
                                  const std::string& host);
/// The server's end. Its handler gets no byte from a client that has not been verified.
std::unique_ptr<Stream> accept_tls(std::unique_ptr<Stream> plain, const TlsContext& context);

/// Whether a stream closed over TLS, and not because the peer went away.
bool is_tls_failure(const Error& reason);

}  // namespace sibila::net
