#include "net/tls.h"

#include <array>
#include <span>
#include <vector>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace sibila::net {
namespace {

template <auto Free>
struct FreedBy {
  void operator()(auto* object) const { Free(object); }
};
using Certificate = std::unique_ptr<X509, FreedBy<X509_free>>;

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
  if (chain.empty())
    return fail(ErrorCode::kConfiguration, "The client certificate is not a PEM certificate");
  const auto no_password = [](char*, int, int, void*) { return 0; };
  const std::unique_ptr<EVP_PKEY, FreedBy<EVP_PKEY_free>> key(
      PEM_read_bio_PrivateKey(reader_of(settings.private_key).get(), nullptr, no_password, nullptr));
  if (!key) return fail(ErrorCode::kConfiguration, "The client key is not an unencrypted PEM private key");
  if (SSL_CTX_use_cert_and_key(context, chain.front().get(), key.get(), nullptr, 1) != 1) {
    return fail(ErrorCode::kConfiguration, "The client key does not belong to the client certificate");
  }
  for (const Certificate& issuer : std::span(chain).subspan(1))
    SSL_CTX_add1_chain_cert(context, issuer.get());
  return {};
}

/// OpenSSL works between two memory buffers here, and the plain stream does the waiting.
class TlsStream final : public Stream, private StreamHandler {
 public:
  TlsStream(std::unique_ptr<Stream> plain, SSL* session) : plain_(std::move(plain)), session_(session) {
    SSL_set_bio(session, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_connect_state(session);
  }

  void start(StreamHandler& handler) override {
    handler_ = &handler;
    plain_->start(*this);
    SSL_do_handshake(session_.get());
    send({});
  }

  void send(BytesView bytes) override {
    output_.append(bytes);
    if (!output_.empty() && SSL_is_init_finished(session_.get()) == 1) {
      SSL_write(session_.get(), output_.data(), static_cast<int>(output_.size()));
      output_.clear();
    }
    char* encrypted = nullptr;
    BIO* outgoing = SSL_get_wbio(session_.get());
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(outgoing, &encrypted));
    if (size > 0) plain_->send({encrypted, size});
    BIO_reset(outgoing);
  }

  std::size_t unsent() const override { return output_.size() + plain_->unsent(); }
  void pause_reading() override { plain_->pause_reading(); }
  void resume_reading() override { plain_->resume_reading(); }
  void finish() override { plain_->finish(); }
  const Endpoint& peer() const override { return plain_->peer(); }

 private:
  std::size_t on_received(BytesView bytes) override {
    ERR_clear_error();
    BIO_write(SSL_get_rbio(session_.get()), bytes.data(), static_cast<int>(bytes.size()));
    std::array<char, 16384> record;
    int size = 0;
    while ((size = SSL_read(session_.get(), record.data(), record.size())) > 0)
      input_.append(record.data(), size);
    const int state = SSL_get_error(session_.get(), size);
    const std::optional<Error> end =
        state == SSL_ERROR_WANT_READ ? std::nullopt : std::optional(why_ended(state));
    send({});
    const std::weak_ptr<bool> alive = alive_;
    Bytes input = std::move(input_);
    const std::size_t used = input.empty() && !bytes.empty() ? 0 : handler_->on_received(input);
    if (alive.expired()) return bytes.size();
    input_ = std::move(input.erase(0, used));
    if (end) {
      plain_->pause_reading();
      handler_->on_closed(*end);
    }
    return bytes.size();
  }

  void on_drained() override { handler_->on_drained(); }
  void on_closed(const Error& reason) override { handler_->on_closed(reason); }

  Error why_ended(int state) const {
    if (state == SSL_ERROR_ZERO_RETURN) return {ErrorCode::kConnection, "the peer closed the connection"};
    const auto verdict = SSL_get_verify_result(session_.get());
    const char* cause = verdict == X509_V_OK ? ERR_reason_error_string(ERR_peek_last_error())
                                             : X509_verify_cert_error_string(verdict);
    return {ErrorCode::kConnection,
            fmt::format("TLS failed: {}", cause == nullptr ? "unknown cause" : cause)};
  }

  std::unique_ptr<Stream> plain_;
  std::unique_ptr<SSL, FreedBy<SSL_free>> session_;
  StreamHandler* handler_ = nullptr;
  Bytes input_;
  Bytes output_;  ///< Waits for the handshake.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

}  // namespace

struct TlsContext {
  std::unique_ptr<SSL_CTX, FreedBy<SSL_CTX_free>> openssl{SSL_CTX_new(TLS_client_method())};
};

Result<TlsContextPtr> make_tls_context(const TlsSettings& settings) {
  auto context = std::make_shared<TlsContext>();
  SSL_CTX* openssl = context->openssl.get();
  SSL_CTX_set_min_proto_version(openssl, TLS1_2_VERSION);
  SSL_CTX_set_verify(openssl, SSL_VERIFY_PEER, nullptr);
  const std::vector<Certificate> authorities = certificates_in(settings.authorities);
  if (settings.authorities.empty()) {
    SSL_CTX_set_default_verify_paths(openssl);
  } else if (authorities.empty()) {
    return fail(ErrorCode::kConfiguration, "The certificate authority is not a PEM certificate");
  }
  for (const Certificate& authority : authorities)
    X509_STORE_add_cert(SSL_CTX_get_cert_store(openssl), authority.get());
  if (!settings.certificate.empty() || !settings.private_key.empty()) TRY(set_identity(openssl, settings));
  return context;
}

std::unique_ptr<Stream> under_tls(std::unique_ptr<Stream> plain, const TlsOptions& options,
                                  const std::string& host) {
  SSL* session = SSL_new(options.context->openssl.get());
  const std::string& announced = options.server_name.empty() ? host : options.server_name;
  if (!parse_address(announced)) SSL_set_tlsext_host_name(session, announced.c_str());
  // OpenSSL 3 takes a numeric address here too.
  SIBILA_CHECK(
      SSL_set1_host(session, (options.verified_name.empty() ? host : options.verified_name).c_str()) == 1);
  return std::make_unique<TlsStream>(std::move(plain), session);
}

}  // namespace sibila::net
