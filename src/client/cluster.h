#pragma once

#include <list>
#include <map>

#include "client/survey.h"

namespace sibila::client {

/// The nodes of the local data centre, with a connection kept to each. All of it happens on one loop.
class Cluster {
 public:
  Cluster(net::EventLoop& loop, Route route) : loop_(loop), route_(std::move(route)), survey_timer_(loop) {}

  /// Completes once one contact has described the cluster, or all have failed.
  void start(Completion<> done);
  void stop();

  /// A ready connection that is not among `tried`: to the token's owner, or else the next along the ring.
  std::shared_ptr<Connection> choose(std::optional<ring::Token> token,
                                     std::span<const std::shared_ptr<Connection>> tried);
  bool has_one_node() const { return hosts_.size() == 1; }
  /// Why choose() may find none.
  const Error& last_error() const { return last_error_; }
  /// Whether the nodes that can be reached all have one schema.
  bool agree_on_schema(std::span<const Member> members) const;

 private:
  struct Host {
    Host(net::EventLoop& loop, Address where) : address(std::move(where)), redial(loop) {}

    Address address;
    std::string id;  ///< Empty until a contact has named itself.
    /// Whether the node there gave that id itself, and not only another's list.
    bool has_named_itself = false;
    std::shared_ptr<Connection> connection;
    net::Timer redial;
    int failures = 0;

    bool is_up() const { return connection && connection->is_ready(); }
  };

  void try_contact(std::size_t index);
  /// For when no known node can be reached: they may all have moved, and a contact's name with them.
  void return_to_contacts();
  void dial(Host& host);
  void on_lost(Host& host, const Error& reason);
  void survey_through(Host& host);
  void plan_survey();
  Result<> adopt(Host& asked, std::span<const Member> members);
  /// The host that serves for `member`, which is new if it is unknown or has moved.
  Host& host_for(const Member& member, const Host& asked);
  void forget(std::list<Host>::iterator host);

  net::EventLoop& loop_;
  Route route_;
  Completion<> on_started_;
  std::size_t contact_ = 0;
  std::list<Host> hosts_;
  std::map<ring::Token, Host*> ring_;
  std::size_t turn_ = 0;
  net::Timer survey_timer_;
  Error last_error_{ErrorCode::kConnection, "No node of the local data centre has been reached yet"};
};

}  // namespace sibila::client
