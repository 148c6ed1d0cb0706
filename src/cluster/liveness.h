#pragma once

#include <map>

#include "base/clock.h"
#include "cluster/host.h"
#include "cluster/view.h"

namespace sibila::cluster {

struct Context;

/// Who answers this node. It steers requests and decides nothing: it may be wrong either way. Control's is
/// kept by the Pinger, and each other loop has a copy.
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
  using Peers = std::map<Bytes, Peer>;

  explicit Liveness(const Context& context) : context_(context) {}

  bool is_up(const Member& member) const;
  bool refuses_writes(const Member& member) const;
  Members up_among(Members members) const;

  /// A time that a majority's clocks have reached, so that one wrong clock cannot make data expire.
  std::optional<Timestamp> majority_time() const;
  /// This node's clock, unless that is far from the majority's.
  Timestamp sane_time() const;

  Peers peers;

 private:
  const Context& context_;
};

}  // namespace sibila::cluster
