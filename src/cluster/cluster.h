#pragma once

#include <functional>
#include <memory>

#include "cluster/changes/stream.h"
#include "cluster/host.h"
#include "cluster/receipt.h"
#include "cluster/settings.h"
#include "cluster/status.h"
#include "replica/replica.h"

namespace sibila::cluster {

/// All are called on control's thread.
struct Listener {
  /// A node that served alone is about to become a member. Nothing else may use the replica after this.
  std::function<void()> on_founding = [] {};
  std::function<void(StatusPtr before, StatusPtr after)> on_status = [](const StatusPtr&, const StatusPtr&) {
  };
  /// Gives those of the traces that this node has.
  std::function<wire::Traces(const wire::TraceIds&)> own_traces = [](const wire::TraceIds&) {
    return wire::Traces();
  };
  std::function<void(const wire::Receipts&)> on_receipts = [](const wire::Receipts&) {};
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
/// and the operations may come from any thread. A read or a write that comes from one of its loops is
/// coordinated there, and completes there.
class Cluster : public model::Backend {
 public:
  /// `hosts` are the loops, control first, and this is called on control. With no other, control does all.
  /// Stop their tasks and then destroy the replica, before this is destroyed.
  static Result<std::unique_ptr<Cluster>> open(Settings settings, std::span<Host* const> hosts,
                                               replica::Replica& replica, Clock& clock, Random& random,
                                               Listener listener);

  // These two are called on the loop with that number.

  /// The message is dealt with at once, or refused. None waits in a queue.
  virtual void receive(std::size_t loop, BytesView message, LinkId link) = 0;
  /// That loop's connection to it was refused or broke.
  virtual void note_unreachable(std::size_t loop, const std::string& endpoint) = 0;

  /// Null until this node is a member.
  virtual StatusPtr status() const = 0;

  /// On one of its loops: as Liveness::sane_time(). Elsewhere, this node's clock.
  virtual Timestamp sane_time() const = 0;

  /// As Replica::merge(), on every replica.
  virtual void merge(replica::Patch patch, Completion<> done) = 0;

  /// To the replicas of their rows, this node too.
  virtual void send_receipts(std::vector<Receipt> receipts) = 0;

  virtual void read_changes(ChangeRequest request, Completion<ChangePage> done) = 0;

  /// Of every member that answers.
  virtual void find_traces(wire::TraceIds wanted, Completion<wire::Traces> done) = 0;

  /// From now on every member counts this node as down, and tells its drivers. It still serves.
  virtual void announce_stop() = 0;

  /// Each of these completes once the cluster has agreed to start on it.
  virtual void repair(bool is_full, Completion<> done) = 0;
  virtual void raise_feature_level(Completion<> done) = 0;
  virtual void decommission(bool is_forced, Completion<> done) = 0;
  virtual void remove(std::string member, bool is_forced, Completion<> done) = 0;
};

}  // namespace sibila::cluster
