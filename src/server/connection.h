#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <set>

#include "base/pooled.h"
#include "net/event_loop.h"
#include "net/stream.h"
#include "node/node.h"
#include "protocol/encode_response.h"
#include "protocol/requests.h"
#include "server/allowance.h"
#include "server/authenticator.h"
#include "server/doorway.h"

namespace sibila::server {

/// What the connections of a server share.
struct Reception {
  node::Node* node = nullptr;
  Security security;
  std::optional<Authenticator> authenticator;
  std::optional<Budget> lobby;  ///< See Allowance.
  std::atomic<bool> admits_clients = false;
};

/// One client. All of it happens on its loop, and its requests run there too.
class Connection final : public net::StreamHandler, public std::enable_shared_from_this<Connection> {
 public:
  /// `on_end` is called once the stream has closed and every request has been answered.
  Connection(net::EventLoop& loop, Arrival arrival, Reception& reception,
             std::function<void(Connection&)> on_end);

  void start();
  void announce(const protocol::Notice& event);
  node::ClientInfo describe() const;
  /// Takes no more requests, answers those in flight, and closes.
  void drain();

 private:
  /// A request in flight.
  struct Pending {
    void clear();

    protocol::Addressee to;
    std::size_t weight = 0;
    protocol::KnownColumns known;
  };
  struct Finished {
    Pooled<Pending> request;
    Result<protocol::Reply> reply;
    Budget::Claim claim;
  };

  std::size_t on_received(BytesView bytes) override;
  void on_drained() override { settle(); }
  void on_closed(const Error& reason) override;

  void handle(const protocol::Frame& frame);
  Result<> start_up(const protocol::Startup& startup, protocol::Addressee to);
  Result<> log_in(const protocol::AuthResponse& response, protocol::Addressee to);
  void let_in();
  Result<> subscribe(const protocol::Register& wanted, protocol::Addressee to);
  template <typename Statement>
  void run(const Statement& statement, const protocol::Frame& frame);
  /// For a request that has ended on another thread.
  void hand_to_loop(Pooled<Pending> request, Result<protocol::Reply> reply);
  void answer_finished();
  void answer(const Pending& request, Result<protocol::Reply>& reply);
  /// For an error after which the client's bytes can no longer be cut into frames.
  void refuse_and_close(const Error& error);

  void evict();
  void send_replies();
  void plan_flush();
  void settle();

  net::EventLoop& loop_;
  const Arrival::Kind kind_;
  std::unique_ptr<net::Stream> stream_;
  node::Node& node_;
  Reception& reception_;
  std::function<void(Connection&)> on_end_;
  net::Timer close_deadline_;
  Allowance allowance_;

  protocol::FrameReader reader_{protocol::kMaxRequestSize};
  protocol::FrameWriter writer_;
  query::Client client_;
  const std::uint16_t port_;
  /// Those of its STARTUP, as far as they are short.
  std::map<std::string, std::string> options_;
  std::int64_t requests_ = 0;
  bool started_ = false;
  bool is_let_in_ = false;  ///< It has given all the proof that is asked for.
  std::set<std::string, std::less<>> wanted_events_;

  /// Those that have ended on other threads. Whoever adds the first has the loop answer all.
  std::mutex finished_mutex_;
  std::vector<Finished> finished_;

  /// Received, or given to the stream.
  std::int64_t bytes_moved_ = 0;
  std::size_t left_unread_ = 0;
  bool flush_planned_ = false;
  bool paused_ = false;
  bool closing_ = false;
  bool refused_ = false;
};

}  // namespace sibila::server
