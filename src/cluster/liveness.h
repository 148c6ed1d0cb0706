#pragma once

#include <set>

#include "base/clock.h"
#include "cluster/runtime.h"
#include "cluster/view.h"

namespace sibila::cluster {

struct Address;
struct Context;

/// Who answers this node. It steers requests and decides nothing: it may be wrong either way.
class Liveness {
 public:
  struct Peer {
    bool is_up = false;
    std::uint64_t epoch = 0;
    wire::Ping last_ping;
    Duration pinged_at{};
    Duration heard_at{};
    /// The usual time between its answers to pings.
    Duration rhythm{};
  };

  explicit Liveness(Context& context) : context_(context) {}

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
  void note_reply(const wire::Envelope& reply);
  void note_unreachable(const std::string& endpoint);

  bool is_up(const Member& member) const;
  bool refuses_writes(const Member& member) const { return refusing_writes_.contains(member.id()); }
  Members up_among(Members members) const;
  const std::map<Bytes, Peer>& peers() const { return peers_; }

  /// A time that a majority's clocks have reached, so that one wrong clock cannot make data expire.
  std::optional<Timestamp> majority_time() const;
  /// This node's clock, unless that is far from the majority's.
  Timestamp sane_time() const;

  /// After each round of pings, and when a member comes or goes.
  std::function<void()> on_change;

 private:
  /// The latest time at which the member is known to have run, or had yet to join.
  Seconds last_alive(const Member& member) const;
  void send_ping(const Member& member, const Address& to);
  void take_answer(const Bytes& id, wire::Ping answer);
  void note_address(const wire::Envelope& reply);
  /// False if it was so already.
  bool set_up(const Bytes& id, Peer& peer, bool is_up);

  Context& context_;
  std::map<Bytes, Peer> peers_;
  std::set<Bytes> pinged_again_;
  /// Apart from the peers, since it is mostly empty and every request looks.
  std::set<Bytes> refusing_writes_;
};

}  // namespace sibila::cluster
