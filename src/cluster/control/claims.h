#pragma once

#include <set>

#include "cluster/context.h"

namespace sibila::cluster {

/// Keeps a member that has lost its folder from starting a second database. Such a node cannot tell itself
/// from a new one, but its cluster can: the members go on pinging its address, and their seeds. A ping from a
/// cluster of the same name that this node is not in is a claim on it.
class Claims {
 public:
  explicit Claims(Context& context);

  /// Before a node starts a database that others would join. Unless it holds data, it listens for as long as
  /// a claim would take to come. Fails, after on_displaced, if there is one.
  Async<> await_none();
  /// The endpoint of the member that made the latest claim; empty if there has been none.
  const std::string& claimant() const { return claimant_; }

  /// Hears why this node must stop.
  std::function<void(const Failure&)> on_displaced;

 private:
  /// Addresses are used again, and many clusters keep the default name. So a claim must not stop a database
  /// that is plainly no successor of the member: one with other members, or one older than the loss.
  bool may_stand_in_for(const wire::Sought& member) const;
  void note(const wire::Envelope& ping);
  Failure displace();

  Context& context_;
  const Duration started_at_;
  std::string claimant_;
  /// The host ids of the members that this node may have been.
  std::vector<std::string> wanted_;
  std::set<std::string> warned_of_;
};

/// Whether the node has a keyspace or a role of its users'.
bool has_data(const Context& context);

}  // namespace sibila::cluster
