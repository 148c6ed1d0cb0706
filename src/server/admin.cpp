#include "server/admin.h"

#include "server/metrics.h"

namespace sibila::server {

Result<std::unique_ptr<AdminPort>> AdminPort::open(const net::Endpoint& endpoint) {
  std::unique_ptr<AdminPort> port(new AdminPort());
  port->pages_ = TRY(net::PageServer::start(endpoint, std::bind_front(&AdminPort::answer, port.get())));
  return port;
}

std::shared_ptr<void> AdminPort::show(node::Node& node, const Server& server) {
  const std::lock_guard lock(mutex_);
  node_ = &node;
  server_ = &server;
  return {nullptr, [this](void*) {
            const std::lock_guard hiding(mutex_);
            node_ = nullptr;
          }};
}

net::HttpResponse AdminPort::answer(std::string_view path) {
  const std::lock_guard lock(mutex_);
  if (path == "/health") return {200, "ok\n"};
  if (path == "/ready") {
    if (node_ == nullptr) return {503, "starting or stopping\n"};
    if (node_->is_stranded()) return {503, "at a new address, and has found no other member\n"};
    // Once is enough. Under load, a healthy node misses a write now and then.
    has_caught_up_ = has_caught_up_ || node_->has_caught_up();
    if (!has_caught_up_) return {503, "catching up with the other members\n"};
    return {200, "ready\n"};
  }
  if (path == "/metrics") return {200, metrics_page(node_, server_)};
  return {404, "The pages are /health, /ready and /metrics\n"};
}

}  // namespace sibila::server
