#pragma once

#include <atomic>
#include <memory>
#include <unordered_map>
#include <vector>

#include "net/listener.h"
#include "node/node.h"

namespace sibila::server {

class Connection;

/// Serves the native protocol, on one event loop for each core.
class Server {
 public:
  /// Takes the port. Clients wait in its backlog until serve().
  static Result<std::unique_ptr<Server>> bind(const net::Endpoint& endpoint);
  /// Answers the requests in flight, then closes every connection.
  ~Server();

  const net::Endpoint& endpoint() const { return listener_->endpoint(); }

  /// Starts to accept connections. Those of clients are closed until admit_clients(). `node` must outlive the
  /// server.
  void serve(node::Node& node);
  void admit_clients() { admits_clients_ = true; }

 private:
  struct Lane {
    std::unique_ptr<net::EventLoop> loop;
    std::unordered_map<Connection*, std::shared_ptr<Connection>> connections;  ///< The loop's own.
  };

  Server() = default;
  void adopt(Lane& lane, std::unique_ptr<net::Stream> stream);
  /// Returns once those have ended.
  void drain(bool nodes_too);

  node::Node* node_ = nullptr;
  std::atomic<bool> admits_clients_ = false;
  std::vector<Lane> lanes_;
  std::unique_ptr<net::Listener> listener_;
};

}  // namespace sibila::server
