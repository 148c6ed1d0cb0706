#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "net/listener.h"
#include "server/connection.h"

namespace sibila::server {

/// Serves the native protocol, on one event loop for each core.
class Server {
 public:
  /// Takes the port. Clients wait in its backlog until serve().
  static Result<std::unique_ptr<Server>> bind(const net::Endpoint& endpoint);
  /// Answers the requests in flight, then closes every client's connection.
  ~Server();

  const net::Endpoint& endpoint() const { return listener_->endpoint(); }

  /// For node::Settings. They run for as long as either has them.
  std::vector<std::shared_ptr<net::EventLoop>> loops() const;

  /// Starts to accept connections. Those of clients are closed until admit_clients(). `node` must outlive the
  /// server.
  void serve(node::Node& node, Security security);
  std::size_t connection_count() const { return connection_count_; }
  void admit_clients() { reception_.admits_clients = true; }

 private:
  struct Lane {
    std::shared_ptr<net::EventLoop> loop;
    /// These are the loop's own.
    std::unordered_map<Doorway*, std::unique_ptr<Doorway>> doorways;
    std::unordered_map<Connection*, std::shared_ptr<Connection>> connections;
  };

  Server() = default;
  std::size_t most_clients() const;
  /// Adds the clients of each lane from that one on.
  void list_clients(std::size_t lane, std::vector<node::ClientInfo> found,
                    Completion<std::vector<node::ClientInfo>> done);
  void greet(Lane& lane, std::unique_ptr<net::Stream> stream);
  void adopt(Lane& lane, Arrival arrival);
  /// Returns once every connection has ended. Those of other nodes are the node's, and stay.
  void drain();

  std::atomic<std::size_t> connection_count_ = 0;
  std::atomic<bool> has_said_full_ = false;
  std::vector<Lane> lanes_;
  Reception reception_;  ///< Its threads post to the loops, so it ends before them.
  std::unique_ptr<net::Listener> listener_;
};

}  // namespace sibila::server
