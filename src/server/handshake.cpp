#include "server/handshake.h"

#include <atomic>
#include <utility>

#include "node/links.h"

namespace sibila::server {
namespace {

constexpr char kTlsHandshake = 0x16;

}  // namespace

Handshake::Handshake(net::EventLoop& loop, std::unique_ptr<net::Stream> stream, const Security& security,
                     std::function<void(Handshake&, std::optional<Arrival>)> on_end)
    : stream_(std::move(stream)), security_(security), on_end_(std::move(on_end)), deadline_(loop) {
  if (!security.is_open()) deadline_.start(kTimeToEnter, [this] { end(std::nullopt); });
  stream_->start(*this);
}

std::size_t Handshake::on_received(BytesView bytes) {
  using enum Arrival::Kind;
  if (bytes.size() < node::kLinkMagic.size() && node::kLinkMagic.starts_with(bytes)) return 0;
  if (bytes.starts_with(node::kLinkMagic) || bytes.starts_with(node::kTlsLinkMagic)) return greet_node(bytes);
  if (security_.client_tls && !bytes.starts_with(kTlsHandshake)) {
    admit(kClientWithoutTls, nullptr);
  } else {
    admit(kClient, security_.client_tls);
  }
  return 0;
}

std::size_t Handshake::greet_node(BytesView bytes) {
  const bool has_tls = bytes.starts_with(node::kTlsLinkMagic);
  const Result<std::optional<node::LinkPurpose>> purpose = node::read_opening(bytes);
  if (has_tls && !security_.node_tls) {
    refuse_node("It has a node certificate, and this node has no --node-cert");
  } else if (!has_tls && !security_.is_open()) {
    refuse_node("It has no node certificate: give every node --node-cert");
  } else if (!purpose) {
    refuse_node(purpose.error().message);
  } else if (*purpose) {
    stream_->pause_reading();
    end(Arrival{Arrival::Kind::kNode, std::move(stream_), **purpose});
    return node::kOpeningSize;
  }
  return 0;
}

void Handshake::admit(Arrival::Kind kind, const net::TlsContextPtr& tls) {
  stream_->pause_reading();
  end(Arrival{kind, tls ? net::accept_tls(std::move(stream_), *tls) : std::move(stream_)});
}

void Handshake::refuse_node(std::string_view cause) {
  node::log_refused_node(stream_->peer(), cause);
  end(std::nullopt);
}

void Handshake::end(std::optional<Arrival> arrival) {
  std::exchange(on_end_, nullptr)(*this, std::move(arrival));
}

}  // namespace sibila::server
