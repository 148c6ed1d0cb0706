#pragma once

#include "cluster/data/writes.h"

namespace sibila::cluster {

/// Conditional writes. A partition has one Paxos register, which holds its latest decision. A proposer first
/// sees that decision applied on a quorum, then reads, and then proposes the next.
class Proposer {
 public:
  Proposer(Context& context, Writes& writes) : context_(context), writes_(writes) {}

  /// Its reads must be of one partition. A timeout means that it may or may not have been applied. It comes
  /// only once the time is up, unless a TRUNCATE has erased what could tell.
  Async<> update(model::Update& update);
  /// Afterwards every earlier write to the partition is on a quorum, or never will be anywhere.
  Async<> finish_pending(schema::TablePtr table, Bytes partition_key, Consistency serial);

 private:
  class Attempt;

  Context& context_;
  Writes& writes_;
  /// Each loop has its own, so two may bid the same number. Only one wins it, as between nodes.
  Timestamp last_ballot_ = 0;
  /// How long a quorum has lately taken to vote.
  Duration usual_phase_ = 1ms;
};

inline Consistency quorum_level(Consistency serial) {
  return serial == Consistency::kLocalSerial ? Consistency::kLocalQuorum : Consistency::kQuorum;
}

}  // namespace sibila::cluster
