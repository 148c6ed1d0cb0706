#pragma once

#include <set>

#include "cluster/control/log.h"
#include "cluster/control/pinger.h"

namespace sibila::cluster {

/// Keeps a cluster together while its members' addresses change, even all at once:
///
/// 1. A node that misses a member pings its seeds, whose names it resolves again each time.
/// 2. Whoever answers a ping, or sends one, is then sought where it says that it is (see Directory). Answers
///    also tell where other members have been seen.
/// 3. Once a node reaches a majority so, it has its new endpoint written into the state.
class Addresses {
 public:
  Addresses(Context& context, Log& log, Pinger& pinger) : context_(context), log_(log), pinger_(pinger) {}

  /// Each of these runs for ever. This one moves the node's endpoint with its advertised name.
  Async<> follow_own_name();
  /// Looks for the members that are down, and logs while a majority is out of reach.
  Async<> seek_members();
  /// Tells the cluster whenever the state lists this node elsewhere.
  Async<> announce_endpoint();

 private:
  Async<> ask_seed(std::string seed, wire::Probe probe);
  bool is_up_at(const std::string& endpoint) const;
  Members missing_members() const;
  void warn_of_isolation(const Members& missing) const;
  const std::string& listed_endpoint() const;

  Context& context_;
  Log& log_;
  Pinger& pinger_;
  /// The seeds whose names are being looked up.
  std::set<std::string> resolving_;
  /// The seeds whose last look-up failed.
  std::set<std::string> unresolved_;
};

/// As Host::resolve().
Async<std::vector<std::string>> resolve(Context& context, std::string endpoint);

}  // namespace sibila::cluster
