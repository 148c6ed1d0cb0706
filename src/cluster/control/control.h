#pragma once

#include <atomic>

#include "cluster/cluster.h"
#include "cluster/control/addresses.h"
#include "cluster/control/membership.h"
#include "cluster/data/data_path.h"
#include "cluster/heal/steps.h"

namespace sibila::cluster {

/// A node's life as a member, from its start to its end: it enters the cluster or finds itself in it, adopts
/// each view and publishes it to the other loops, and starts the duties of a member once its folder is
/// trusted.
///
/// It and all its parts are for control's thread, unless they say otherwise.
class Control {
 public:
  Control(Common& common, Host& host, std::uint64_t seed, Listener listener);

  Result<> start();
  /// Catches up if the reply is from a later epoch.
  void note_reply(const wire::Envelope& reply);

  /// These two are for any thread. A node that has halted serves nothing more.
  bool is_halted() const { return is_halted_; }
  void halt_as_old_copy();

  Context context;
  Pinger pinger{context};
  Log log{context};
  Claims claims{context};
  Membership membership{context, log, claims};
  Hints hints{context};
  /// For healing, which writes and runs Paxos too.
  DataPath data{context, hints};

 private:
  Async<wire::Ping> answer_ping(wire::Probe probe);
  Failure old_copy() const;
  Result<> check_fit_for(const wire::State& next);
  void adopt(ViewPtr view);
  /// What the state has newly recorded of a member outranks where this node saw it earlier.
  void forget_recorded_moves(const View& before);
  /// In quarantine a node only pings and follows the state. This starts all the rest.
  void take_up_duties();
  void leave_quarantine();
  Async<> become_ready();
  void publish();
  /// A node that has left in good order still coordinates, for its last clients.
  void end(Result<> outcome);
  void end_as_unfit(const Failure& reason);

  Listener listener_;
  Addresses addresses_{context, log, pinger};
  Steps steps_{context, hints, data.batches, data.paxos};
  std::set<Bytes> catching_up_from_;
  bool has_ended_ = false;
  alignas(64) std::atomic<bool> is_halted_ = false;
};

}  // namespace sibila::cluster
