#pragma once

#include <functional>
#include <memory>

#include "net/event_loop.h"
#include "net/stream.h"
#include "node/link_format.h"
#include "server/security.h"

namespace sibila::server {

/// For its first bytes; and then for its TLS handshake and its login, if the server is not open.
inline constexpr std::chrono::seconds kTimeToEnter{30};

struct Arrival {
  enum class Kind {
    kClient,
    kClientWithoutTls,  ///< Only to be told that it needs TLS.
    kNode,              ///< Still plain: the node that takes it over asks for the proof.
  };

  Kind kind = Kind::kClient;
  std::unique_ptr<net::Stream> stream;  ///< Paused, with its input still to be read.
  node::LinkPurpose purpose{};          ///< Of a node's.
};

/// Tells by a new connection's first bytes whether it is a client's or a node's, and puts a client's under
/// the TLS that is due. Nothing else makes a connection a node's.
class Handshake final : public net::StreamHandler {
 public:
  /// `on_end` is called once, with nothing if the connection has been closed. It may destroy the handshake.
  Handshake(net::EventLoop& loop, std::unique_ptr<net::Stream> stream, const Security& security,
            std::function<void(Handshake&, std::optional<Arrival>)> on_end);

 private:
  std::size_t on_received(BytesView bytes) override;
  void on_closed(const Error& /*reason*/) override { end(std::nullopt); }

  void admit(Arrival::Kind kind, const net::TlsContextPtr& tls);
  std::size_t greet_node(BytesView bytes);
  void refuse_node(std::string_view cause);
  void end(std::optional<Arrival> arrival);

  std::unique_ptr<net::Stream> stream_;
  const Security& security_;
  std::function<void(Handshake&, std::optional<Arrival>)> on_end_;
  net::Timer deadline_;
};

}  // namespace sibila::server
