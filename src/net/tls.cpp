#include "net/tls.h"

#include <array>

#include <openssl/err.h>

#include "net/openssl_state.h"

namespace sibila::net {
namespace {

constexpr std::string_view kTlsFailed = "TLS failed";
/// An idle connection keeps no buffer that is larger.
constexpr std::size_t kKept = 2048;

/// OpenSSL works between two memory buffers here, and the plain stream does the waiting.
class TlsStream final : public Stream, private StreamHandler {
 public:
  TlsStream(std::unique_ptr<Stream> plain, SSL* session, Bytes preamble = {})
      : plain_(std::move(plain)), session_(session), preamble_(std::move(preamble)) {
    SSL_set_bio(session, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_mode(session, SSL_MODE_RELEASE_BUFFERS);
  }

  void start(StreamHandler& handler) override {
    handler_ = &handler;
    plain_->start(*this);
    if (!preamble_.empty()) plain_->send(preamble_);
    SSL_do_handshake(session_.get());
    send({});
  }

  void send(BytesView bytes) override {
    output_.append(bytes);
    if (!output_.empty() && SSL_is_init_finished(session_.get()) == 1) {
      SSL_write(session_.get(), output_.data(), static_cast<int>(output_.size()));
      Bytes().swap(output_);
    }
    char* encrypted = nullptr;
    BIO* outgoing = SSL_get_wbio(session_.get());
    const auto size = static_cast<std::size_t>(BIO_get_mem_data(outgoing, &encrypted));
    if (size > 0) plain_->send({encrypted, size});
    if (size > kKept) return SSL_set0_wbio(session_.get(), BIO_new(BIO_s_mem()));
    BIO_reset(outgoing);
  }

  std::size_t unsent() const override { return output_.size() + plain_->unsent(); }
  void pause_reading() override { plain_->pause_reading(); }
  void resume_reading() override { plain_->resume_reading(); }
  void limit_reads(std::size_t bytes) override { plain_->limit_reads(bytes); }
  void finish() override {
    SSL_shutdown(session_.get());
    send({});
    plain_->finish();
  }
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
    if (bytes.size() > kKept && BIO_pending(SSL_get_rbio(session_.get())) == 0)
      SSL_set0_rbio(session_.get(), BIO_new(BIO_s_mem()));
    send({});
    const std::weak_ptr<bool> alive = alive_;
    Bytes input = std::exchange(input_, {});
    const std::size_t used = input.empty() && !bytes.empty() ? 0 : handler_->on_received(input);
    if (alive.expired()) return bytes.size();
    if (used < input.size()) input_ = std::move(input.erase(0, used));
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
            fmt::format("{}: {}", kTlsFailed, cause == nullptr ? "unknown cause" : cause)};
  }

  std::unique_ptr<Stream> plain_;
  std::unique_ptr<SSL, FreedBy<SSL_free>> session_;
  Bytes preamble_;
  StreamHandler* handler_ = nullptr;
  Bytes input_;
  Bytes output_;  ///< Waits for the handshake.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

}  // namespace

std::unique_ptr<Stream> under_tls(std::unique_ptr<Stream> plain, const TlsOptions& options,
                                  const std::string& host) {
  SSL* session = SSL_new(options.context->openssl.get());
  const std::string& announced = options.server_name.empty() ? host : options.server_name;
  if (!parse_address(announced)) SSL_set_tlsext_host_name(session, announced.c_str());
  // OpenSSL 3 takes a numeric address here too.
  SIBILA_CHECK(
      SSL_set1_host(session, (options.verified_name.empty() ? host : options.verified_name).c_str()) == 1);
  SSL_set_connect_state(session);
  return std::make_unique<TlsStream>(std::move(plain), session, options.preamble);
}

std::unique_ptr<Stream> accept_tls(std::unique_ptr<Stream> plain, const TlsContext& context) {
  SSL* session = SSL_new(context.openssl.get());
  SSL_set_accept_state(session);
  return std::make_unique<TlsStream>(std::move(plain), session);
}

bool is_tls_failure(const Error& reason) {
  return reason.message.starts_with(kTlsFailed);
}

}  // namespace sibila::net
