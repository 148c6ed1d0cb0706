#pragma once

#include <set>

#include "cluster/context.h"

namespace sibila::cluster {

/// Finds out who answers this node, and where. It keeps control's Liveness and Directory.
class Pinger {
 public:
  explicit Pinger(Context& context) : context_(context), peers_(context.liveness.peers) {}

  /// Pings every member, for ever.
  Async<> run();
  void ping(const Member& member);
  /// For one that is thought to be down, and has just been heard of at `endpoint`. Two such never ping each
  /// other for ever.
  void ping_once_more(const Member& member, const std::string& endpoint);
  /// What a ping says of this node, and of the members that it is meant to find.
  wire::Probe make_probe(const Members& sought) const;
  /// Adds the members that have lately answered from where the state does not list them.
  void add_sightings(wire::Ping& reply) const;

  /// See Cluster::announce_stop().
  void announce_stop();
  bool is_stopping() const { return is_stopping_; }

  void note_stopping(const Member& member);
  void note_reply(const wire::Envelope& reply);
  void note_unreachable(const std::string& endpoint);
  /// Whether, since this node started, a connection to it has failed or it has said that it does not serve.
  bool has_been_away(const Member& member) const { return been_away_.contains(member.id()); }

  /// After each round of pings, and when a member comes or goes.
  std::function<void()> on_change;

 private:
  using Peer = Liveness::Peer;

  void note_away(const Bytes& id);
  /// The latest time at which the member is known to have run, or had yet to join.
  Seconds last_alive(const Member& member) const;
  void send_ping(const Member& member, const Address& to);
  void take_answer(const Bytes& id, wire::Ping answer);
  void note_own_answer();
  void note_address(const wire::Envelope& reply);
  /// False if it was so already.
  bool set_up(const Bytes& id, Peer& peer, bool is_up);

  Context& context_;
  Liveness::Peers& peers_;
  std::set<Bytes> pinged_again_;
  std::set<Bytes> been_away_;
  bool is_stopping_ = false;
};

}  // namespace sibila::cluster
