#pragma once

#include <chrono>
#include <deque>
#include <memory>

#include "client/route.h"
#include "protocol/decode_response.h"
#include "session/transport.h"

namespace sibila::client {

using Deadline = std::chrono::steady_clock::time_point;

/// One connection to one node, with many requests in flight. All of it happens on one loop.
class Connection final : public net::StreamHandler, public std::enable_shared_from_this<Connection> {
 public:
  struct Listener {
    std::function<void()> on_ready;
    /// The last call, perhaps without on_ready() before it. Every request has been failed.
    std::function<void(const Error&)> on_lost;
    /// Nodes have come or gone.
    std::function<void()> on_cluster_change;
  };

  /// `route` must outlive the connection.
  static std::shared_ptr<Connection> open(net::EventLoop& loop, const Route& route, Address address,
                                          Listener listener);
  Connection(net::EventLoop& loop, const Route& route, Address address, Listener listener);

  bool is_ready() const { return ready_; }
  /// Requires is_ready(). `exchange` lasts until `done` is called, which is never inline.
  void send(const session::Exchange& exchange, Deadline deadline, Completion<protocol::Reply> done);
  void close(const Error& reason);

 private:
  struct Call {
    const session::Exchange* exchange = nullptr;  ///< Null for the connection's own requests.
    Deadline deadline;
    Completion<protocol::Reply> done;  ///< Null once it has timed out.
    std::shared_ptr<const protocol::Prepared> described;
    bool lacks_keyspace = false;  ///< Its keyspace is gone, so it is sent under none.
  };

  void dial();
  void start_up();
  void log_in();
  void on_handshake_error(const Error& error);
  std::size_t on_received(BytesView bytes) override;
  void on_closed(const Error& reason) override { close(reason); }
  Result<> on_frame(const protocol::Frame& frame);

  void send_waiting();
  void switch_keyspace(const std::string& keyspace);
  void ask(const protocol::Request& request, Completion<protocol::Reply> done);
  void write(const protocol::Request& request, Call call);
  void tick();

  net::EventLoop& loop_;
  const Route& route_;
  Address address_;
  Listener listener_;
  std::unique_ptr<net::Stream> stream_;
  net::Timer timer_;
  protocol::FrameReader reader_{protocol::kMaxResponseSize};
  protocol::FrameWriter writer_;

  int version_ = protocol::kMaxVersion;
  bool wants_password_ = false;
  bool ready_ = false;
  bool closed_ = false;
  bool flush_planned_ = false;
  bool pinging_ = false;
  Deadline last_heard_;

  std::string keyspace_;
  bool switching_keyspace_ = false;
  std::deque<Call> waiting_;
  std::vector<Call> calls_;  ///< By stream.
  std::vector<std::int16_t> free_streams_;
};

}  // namespace sibila::client
