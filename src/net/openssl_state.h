#pragma once

#include <memory>

#include <openssl/ssl.h>

/// What the files of this folder share of OpenSSL. No other includes it.
namespace sibila::net {

template <auto Free>
struct FreedBy {
  void operator()(auto* object) const { Free(object); }
};

struct TlsContext {
  std::unique_ptr<SSL_CTX, FreedBy<SSL_CTX_free>> openssl{SSL_CTX_new(TLS_method())};
};

}  // namespace sibila::net
