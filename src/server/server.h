#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "net/listener.h"
#include "query/engine.h"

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

  /// `engine` must outlive the server, and take no statement from elsewhere once that is gone.
  void serve(query::Engine& engine);

 private:
  struct Lane {
    std::unique_ptr<net::EventLoop> loop;
    std::unordered_map<Connection*, std::shared_ptr<Connection>> connections;  ///< The loop's own.
  };

  Server() = default;
  void adopt(Lane& lane, std::unique_ptr<net::Stream> stream, query::Engine& engine);

  std::mutex mutex_;
  std::condition_variable all_ended_;
  std::size_t open_connections_ = 0;
  std::vector<Lane> lanes_;
  std::unique_ptr<net::Listener> listener_;
};

}  // namespace sibila::server
