#include <span>
#include <vector>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "net/openssl_state.h"
#include "net/tls.h"

namespace sibila::net {
namespace {

using Certificate = std::unique_ptr<X509, FreedBy<X509_free>>;
using Key = std::unique_ptr<EVP_PKEY, FreedBy<EVP_PKEY_free>>;

auto reader_of(const std::string& pem) {
  return std::unique_ptr<BIO, FreedBy<BIO_free>>(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
}

std::vector<Certificate> certificates_in(const std::string& pem) {
  std::vector<Certificate> all;
  const auto reader = reader_of(pem);
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr)) all.emplace_back(next);
  ERR_clear_error();
  return all;
}

Result<> set_identity(SSL_CTX* context, const TlsSettings& settings) {
  const std::vector<Certificate> chain = certificates_in(settings.certificate);
  if (chain.empty()) return fail(ErrorCode::kConfiguration, "The certificate is not a PEM certificate");
  const auto no_password = [](char*, int, int, void*) { return 0; };
  const Key key(
      PEM_read_bio_PrivateKey(reader_of(settings.private_key).get(), nullptr, no_password, nullptr));
  if (!key) return fail(ErrorCode::kConfiguration, "The key is not an unencrypted PEM private key");
  if (SSL_CTX_use_cert_and_key(context, chain.front().get(), key.get(), nullptr, 1) != 1) {
    return fail(ErrorCode::kConfiguration, "The key does not belong to the certificate");
  }
  for (const Certificate& issuer : std::span(chain).subspan(1))
    SSL_CTX_add1_chain_cert(context, issuer.get());
  return {};
}

Result<> trust(SSL_CTX* context, const std::string& pem) {
  const std::vector<Certificate> authorities = certificates_in(pem);
  if (authorities.empty())
    return fail(ErrorCode::kConfiguration, "The certificate authority is not a PEM certificate");
  for (const Certificate& authority : authorities)
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get());
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  return {};
}

TlsContextPtr new_context() {
  auto context = std::make_shared<TlsContext>();
  SSL_CTX* openssl = context->openssl.get();
  SSL_CTX_set_min_proto_version(openssl, TLS1_2_VERSION);
  SSL_CTX_set_mode(openssl, SSL_MODE_RELEASE_BUFFERS);
  // Connections are long, so each can afford a whole handshake, which checks the certificate afresh.
  SSL_CTX_set_options(openssl, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(openssl, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(openssl, 0);
  return context;
}

/// As a peer with the same context would, at either end of a connection.
Result<> verify_own_certificate(SSL_CTX* context, const std::string& name) {
  STACK_OF(X509)* chain = nullptr;
  SSL_CTX_get0_chain_certs(context, static_cast<void*>(&chain));
  for (const int purpose : {X509_PURPOSE_SSL_SERVER, X509_PURPOSE_SSL_CLIENT}) {
    const std::unique_ptr<X509_STORE_CTX, FreedBy<X509_STORE_CTX_free>> check(X509_STORE_CTX_new());
    X509_STORE_CTX_init(check.get(), SSL_CTX_get_cert_store(context), SSL_CTX_get0_certificate(context),
                        chain);
    X509_VERIFY_PARAM_set1(X509_STORE_CTX_get0_param(check.get()), SSL_CTX_get0_param(context));
    X509_STORE_CTX_set_purpose(check.get(), purpose);
    if (X509_verify_cert(check.get()) == 1) continue;
    return fail(ErrorCode::kConfiguration,
                "Its peers would refuse the certificate ({}). It must have subjectAltName=DNS:{}, suit both "
                "servers and clients, and be self-signed or from a given authority",
                X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())), name);
  }
  return {};
}

}  // namespace

Result<TlsContextPtr> make_tls_context(const TlsSettings& settings) {
  TlsContextPtr context = new_context();
  SSL_CTX* openssl = context->openssl.get();
  SSL_CTX_set_verify(openssl, SSL_VERIFY_PEER, nullptr);
  if (settings.authorities.empty()) {
    SSL_CTX_set_default_verify_paths(openssl);
  } else {
    TRY(trust(openssl, settings.authorities));
  }
  if (!settings.certificate.empty() || !settings.private_key.empty()) TRY(set_identity(openssl, settings));
  return context;
}

Result<TlsContextPtr> make_server_tls_context(const TlsSettings& settings) {
  TlsContextPtr context = new_context();
  TRY(set_identity(context->openssl.get(), settings));
  if (!settings.authorities.empty()) TRY(trust(context->openssl.get(), settings.authorities));
  return context;
}

Result<TlsContextPtr> make_peer_tls_context(const TlsSettings& settings, const std::string& name) {
  TlsContextPtr context = TRY(make_server_tls_context(settings));
  SSL_CTX* openssl = context->openssl.get();
  if (settings.authorities.empty()) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(openssl), SSL_CTX_get0_certificate(openssl));
    SSL_CTX_set_verify(openssl, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  }
  X509_VERIFY_PARAM* rules = SSL_CTX_get0_param(openssl);
  X509_VERIFY_PARAM_set_hostflags(rules, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_WILDCARDS);
  SIBILA_CHECK(X509_VERIFY_PARAM_set1_host(rules, name.data(), name.size()) == 1);
  TRY(verify_own_certificate(openssl, name));
  return context;
}

Result<std::string> make_self_signed(const std::string& name) {
  constexpr int kDaysValid = 36'500;
  const Key key(EVP_EC_gen("P-256"));
  const Certificate certificate(X509_new());
  X509* made = certificate.get();
  X509_set_version(made, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(made), 1);
  X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, nullptr);
  X509_time_adj_ex(X509_getm_notAfter(made), kDaysValid, 0, nullptr);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_UTF8,
                             reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
  X509_set_issuer_name(made, X509_get_subject_name(made));
  const std::unique_ptr<X509_EXTENSION, FreedBy<X509_EXTENSION_free>> alternative(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, ("DNS:" + name).c_str()));
  const std::unique_ptr<BIO, FreedBy<BIO_free>> out(BIO_new(BIO_s_mem()));
  if (!key || X509_add_ext(made, alternative.get(), -1) != 1 || X509_set_pubkey(made, key.get()) != 1 ||
      X509_sign(made, key.get(), EVP_sha256()) <= 0 || PEM_write_bio_X509(out.get(), made) != 1 ||
      PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1)
    return fail(ErrorCode::kServer, "OpenSSL could not make a certificate");
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(out.get(), &text));
  return std::string(text, size);
}

}  // namespace sibila::net
