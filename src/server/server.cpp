#include "server/server.h"

#include <thread>

#include <sched.h>

#include "server/connection.h"

namespace sibila::server {
namespace {

int usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

Result<std::unique_ptr<Server>> Server::bind(const net::Endpoint& endpoint) {
  std::unique_ptr<Server> server(new Server());
  for (int i = 0; i < usable_cores(); ++i)
    server->lanes_.push_back({TRY(net::EventLoop::start(fmt::format("loop-{}", i)))});
  server->listener_ = TRY(net::Listener::bind(*server->lanes_.front().loop, endpoint));
  return server;
}

Server::~Server() {
  listener_.reset();
  // Clients' last requests may need other nodes' replies.
  drain(false);
  drain(true);
  if (node_ != nullptr) node_->on_event(nullptr);
}

void Server::drain(bool nodes_too) {
  for (bool is_any_left = true; std::exchange(is_any_left, false);) {
    for (Lane& lane : lanes_) {
      lane.loop->run_and_wait([&] {
        for (const auto& [address, connection] : lane.connections) {
          if (connection->is_from_node() && !nodes_too) continue;
          connection->drain();
          is_any_left = true;
        }
      });
    }
    if (is_any_left) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Server::serve(node::Node& node) {
  node_ = &node;
  node.on_event([this](const protocol::Notice& event) {
    for (Lane& lane : lanes_) {
      lane.loop->post([&lane, event] {
        for (const auto& [address, connection] : lane.connections) connection->announce(event);
      });
    }
  });
  std::vector<net::EventLoop*> loops;
  loops.reserve(lanes_.size());
  for (const Lane& lane : lanes_) loops.push_back(lane.loop.get());
  listener_->accept(std::move(loops), [this](std::size_t lane, std::unique_ptr<net::Stream> stream) {
    adopt(lanes_[lane], std::move(stream));
  });
}

void Server::adopt(Lane& lane, std::unique_ptr<net::Stream> stream) {
  const auto connection =
      std::make_shared<Connection>(*lane.loop, std::move(stream), *node_, admits_clients_,
                                   [&lane](Connection& ended) { lane.connections.erase(&ended); });
  lane.connections.emplace(connection.get(), connection);
  connection->start();
}

}  // namespace sibila::server
