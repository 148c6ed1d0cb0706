#pragma once

#include <functional>
#include <memory>

#include "net/event_loop.h"
#include "net/stream.h"
#include "server/security.h"

namespace sibila::server {

/// For its first bytes; and then for its TLS handshake and its login, if the server is not open.
inline constexpr std::chrono::seconds kTimeToEnter{30};

struct Arrival {
  enum class Kind {
    kClient,
    kClientWithoutTls,  ///< Only to be told that it needs TLS.
    kNode,  ///< Nothing can be read from it until it has given the proof that the server asks for.
  };

  Kind kind = Kind::kClient;
  std::unique_ptr<net::Stream> stream;  ///< Paused, with its input still to be read.
};

/// Tells by a new connection's first bytes whether it is a client's or a node's, and puts it under the TLS
/// that is due. Nothing else makes a connection a node's.
class Doorway final : public net::StreamHandler {
 public:
  /// `on_end` is called once, with nothing if the connection has been closed. It may destroy the doorway.
  Doorway(net::EventLoop& loop, std::unique_ptr<net::Stream> stream, const Security& security,
          std::function<void(Doorway&, std::optional<Arrival>)> on_end);

 private:
  std::size_t on_received(BytesView bytes) override;
  void on_closed(const Error& /*reason*/) override { end(std::nullopt); }

  void admit(Arrival::Kind kind, const net::TlsContextPtr& tls);
  void refuse_node(std::string_view cause);
  void end(std::optional<Arrival> arrival);

  std::unique_ptr<net::Stream> stream_;
  const Security& security_;
  std::function<void(Doorway&, std::optional<Arrival>)> on_end_;
  net::Timer deadline_;
};

/// Logs at most a line a second, since anybody can be refused at any rate.
void log_refused_node(const net::Endpoint& peer, std::string_view cause);

}  // namespace sibila::server
