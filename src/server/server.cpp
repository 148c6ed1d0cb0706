#include "server/server.h"

#include <thread>

#include "base/log.h"
#include "base/machine.h"

namespace sibila::server {

Result<std::unique_ptr<Server>> Server::bind(const net::Endpoint& endpoint) {
  std::unique_ptr<Server> server(new Server());
  for (std::size_t i = 0; i < Machine::own().cores; ++i)
    server->lanes_.push_back({TRY(net::EventLoop::start(fmt::format("loop-{}", i)))});
  server->listener_ = TRY(net::Listener::bind(*server->lanes_.front().loop, endpoint));
  return server;
}

Server::~Server() {
  listener_.reset();
  drain();
  // Before the last pass over the loops, which waits for the events that were posted to them.
  if (reception_.node != nullptr) reception_.node->on_event(nullptr);
  drain();
}

std::vector<std::shared_ptr<net::EventLoop>> Server::loops() const {
  std::vector<std::shared_ptr<net::EventLoop>> all;
  for (const Lane& lane : lanes_) all.push_back(lane.loop);
  return all;
}

void Server::drain() {
  for (bool is_any_left = true; std::exchange(is_any_left, false);) {
    for (Lane& lane : lanes_) {
      lane.loop->run_and_wait([&] {
        lane.doorways.clear();
        for (const auto& [address, connection] : lane.connections) {
          connection->drain();
          is_any_left = true;
        }
      });
    }
    if (is_any_left) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Server::serve(node::Node& node, Security security) {
  reception_.node = &node;
  reception_.lobby.emplace(node.memory().largest_message());
  // Half of the cores at most, so that a flood of logins leaves the rest to those who are in.
  reception_.authenticator.emplace(node.backend(), (lanes_.size() + 1) / 2);
  reception_.security = std::move(security);
  reception_.security.backend = &node.backend();
  node.on_event([this](const protocol::Notice& event) {
    for (Lane& lane : lanes_) {
      lane.loop->post([&lane, event] {
        for (const auto& [address, connection] : lane.connections) connection->announce(event);
      });
    }
  });
  node.list_clients_by(
      [this](Completion<std::vector<node::ClientInfo>> done) { list_clients(0, {}, std::move(done)); });
  std::vector<net::EventLoop*> loops;
  loops.reserve(lanes_.size());
  for (const Lane& lane : lanes_) loops.push_back(lane.loop.get());
  listener_->accept(std::move(loops), [this](std::size_t lane, std::unique_ptr<net::Stream> stream) {
    greet(lanes_[lane], std::move(stream));
  });
}

void Server::list_clients(std::size_t lane, std::vector<node::ClientInfo> found,
                          Completion<std::vector<node::ClientInfo>> done) {
  if (lane == lanes_.size()) return done(std::move(found));
  lanes_[lane].loop->post([this, lane, all = std::move(found), answer = std::move(done)]() mutable {
    for (const auto& [address, connection] : lanes_[lane].connections) all.push_back(connection->describe());
    list_clients(lane + 1, std::move(all), std::move(answer));
  });
}

std::size_t Server::most_clients() const {
  constexpr std::size_t kPlainInOneOfTls = 4;
  return reception_.node->memory().most_connections() /
         (reception_.security.client_tls ? kPlainInOneOfTls : 1);
}

void Server::greet(Lane& lane, std::unique_ptr<net::Stream> stream) {
  // Those that may be nodes get as far as saying so, even when the clients have taken all the room.
  constexpr std::size_t kSpareDoorways = 256;
  if (connection_count_ + lane.doorways.size() >= most_clients() + kSpareDoorways) return;
  auto doorway = std::make_unique<Doorway>(*lane.loop, std::move(stream), reception_.security,
                                           [this, &lane](Doorway& ended, std::optional<Arrival> arrival) {
                                             lane.doorways.erase(&ended);
                                             if (arrival) adopt(lane, *std::move(arrival));
                                           });
  lane.doorways[doorway.get()].swap(doorway);
}

void Server::adopt(Lane& lane, Arrival arrival) {
  if (arrival.kind == Arrival::Kind::kNode)
    return reception_.node->accept_link(std::move(arrival.stream), arrival.purpose);
  const bool is_full = connection_count_ >= most_clients();
  if (!has_said_full_.exchange(is_full) && is_full)
    log::warning("New clients are turned away: --memory has room for {} connections", most_clients());
  if (is_full) return;
  const auto connection = std::make_shared<Connection>(
      *lane.loop, std::move(arrival), reception_,
      [this, &lane](Connection& ended) { connection_count_ -= lane.connections.erase(&ended); });
  ++connection_count_;
  lane.connections.emplace(connection.get(), connection);
  connection->start();
}

}  // namespace sibila::server
