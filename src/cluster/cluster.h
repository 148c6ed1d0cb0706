#pragma once

#include <functional>
#include <memory>

#include "cluster/directory.h"
#include "cluster/host.h"
#include "cluster/liveness.h"
#include "cluster/settings.h"
#include "replica/replica.h"

namespace sibila::cluster {

/// What one node knows of its cluster at one moment. Immutable.
struct Status {
  ViewPtr view;
  /// By host id, this node's too.
  std::map<Bytes, Liveness::Peer> peers;
  Directory directory;

  bool is_up(const Member& member) const;
  const std::string& endpoint_of(const Member& member) const { return directory.endpoint_of(member); }
  /// Whether this node has moved and reaches no other member, so that none knows where it is.
  bool is_stranded(const Bytes& self) const;
};
using StatusPtr = std::shared_ptr<const Status>;

/// All are called on the host's thread.
struct Listener {
  /// A node that served alone is about to become a member. Nothing else may use the replica after this.
  std::function<void()> on_founding = [] {};
  std::function<void(StatusPtr before, StatusPtr after)> on_status = [](const StatusPtr&, const StatusPtr&) {
  };
  /// Gives those of the traces that this node has.
  std::function<wire::Traces(const wire::TraceIds&)> own_traces = [](const wire::TraceIds&) {
    return wire::Traces();
  };
  /// Once, when this node is a member and its folder counts as the original.
  std::function<void()> on_trusted = [] {};
  /// Before on_end, if the folder is an old copy or is in another member's place. A restart must not forget
  /// it.
  std::function<void(const Error& reason)> on_unfit = [](const Error&) {};
  /// When this node holds its ranges and can coordinate; and before that, when one that `is_seed` may serve
  /// alone.
  std::function<void()> on_ready = [] {};
  /// Once, when it has left; or, with the reason, when it has been removed or cannot join.
  std::function<void(Result<>)> on_end = [](const Result<>&) {};
};

/// One node's part in a cluster, and the Backend of its statements once it is a member. The Backend's calls
/// and the operations may come from any thread; all else is for the host's.
class Cluster : public model::Backend {
 public:
  /// Stop the host's tasks and then destroy the replica, before this is destroyed.
  static Result<std::unique_ptr<Cluster>> open(Settings settings, Host& host, replica::Replica& replica,
                                               Clock& clock, Random& random, Listener listener);

  virtual void receive(BytesView message) = 0;
  /// A connection to it was refused or broke.
  virtual void note_unreachable(const std::string& endpoint) = 0;

  /// Null until this node is a member.
  virtual StatusPtr status() const = 0;

  /// As Replica::merge(), on every replica.
  virtual void merge(replica::Patch patch, Completion<> done) = 0;

  /// Of every member that answers.
  virtual void find_traces(wire::TraceIds wanted, Completion<wire::Traces> done) = 0;

  /// Each of these completes once the cluster has agreed to start on it.
  virtual void repair(Completion<> done) = 0;
  virtual void decommission(bool is_forced, Completion<> done) = 0;
  virtual void remove(std::string member, bool is_forced, Completion<> done) = 0;
};

}  // namespace sibila::cluster
