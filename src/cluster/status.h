#pragma once

#include "cluster/directory.h"
#include "cluster/liveness.h"

namespace sibila::cluster {

/// What one node knows of its cluster at one moment. Immutable.
struct Status {
  ViewPtr view;
  /// By host id, this node's too.
  Liveness::Peers peers;
  Directory directory;

  bool is_up(const Member& member) const;
  const std::string& endpoint_of(const Member& member) const { return directory.endpoint_of(member); }
  /// Whether this node has moved and reaches no other member, so that none knows where it is.
  bool is_stranded(const Bytes& self) const;
  /// Whether every member that is up counts this node as up, and has no write that it missed left to deliver.
  bool has_caught_up(const Bytes& self) const;
};

using StatusPtr = std::shared_ptr<const Status>;

}  // namespace sibila::cluster
