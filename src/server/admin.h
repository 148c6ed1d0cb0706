#pragma once

#include <mutex>

#include "net/page_server.h"
#include "server/server.h"

namespace sibila::server {

/// Serves /health, /ready and /metrics. They change nothing and name none of the data, so they ask for no
/// password.
class AdminPort {
 public:
  static Result<std::unique_ptr<AdminPort>> open(const net::Endpoint& endpoint);

  const net::Endpoint& endpoint() const { return pages_->endpoint(); }

  /// The node is ready, and is measured, for as long as what this gives lives.
  std::shared_ptr<void> show(node::Node& node, const Server& server);

 private:
  AdminPort() = default;
  net::HttpResponse answer(std::string_view path);

  std::mutex mutex_;
  node::Node* node_ = nullptr;
  bool has_caught_up_ = false;
  const Server* server_ = nullptr;
  std::unique_ptr<net::PageServer> pages_;
};

}  // namespace sibila::server
