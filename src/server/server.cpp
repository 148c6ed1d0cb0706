#include "server/server.h"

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
  for (Lane& lane : lanes_) {
    lane.loop->run_and_wait([&lane] {
      for (const auto& [address, connection] : lane.connections) connection->drain();
    });
  }
  std::unique_lock lock(mutex_);
  all_ended_.wait(lock, [this] { return open_connections_ == 0; });
}

void Server::serve(query::Engine& engine) {
  engine.on_schema_change([this](const protocol::SchemaChange& change) {
    for (Lane& lane : lanes_) {
      lane.loop->post([&lane, change] {
        for (const auto& [address, connection] : lane.connections) connection->announce(change);
      });
    }
  });
  std::vector<net::EventLoop*> loops;
  loops.reserve(lanes_.size());
  for (const Lane& lane : lanes_) loops.push_back(lane.loop.get());
  listener_->accept(std::move(loops), [this, &engine](std::size_t lane, std::unique_ptr<net::Stream> stream) {
    adopt(lanes_[lane], std::move(stream), engine);
  });
}

void Server::adopt(Lane& lane, std::unique_ptr<net::Stream> stream, query::Engine& engine) {
  const auto connection =
      std::make_shared<Connection>(*lane.loop, std::move(stream), engine, [this, &lane](Connection& ended) {
        lane.connections.erase(&ended);
        const std::lock_guard lock(mutex_);
        if (--open_connections_ == 0) all_ended_.notify_all();
      });
  lane.connections.emplace(connection.get(), connection);
  connection->start();
  const std::lock_guard lock(mutex_);
  ++open_connections_;
}

}  // namespace sibila::server
