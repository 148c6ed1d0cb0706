#pragma once

#include "cluster/data/batch_log.h"
#include "cluster/data/paxos/proposer.h"
#include "cluster/heal/cleanup.h"

namespace sibila::cluster {

/// This node's part in the step that the cluster is at. After a restart it does that part again.
class Steps {
 public:
  Steps(Context& context, Hints& hints, BatchLog& batches, Proposer& paxos);

  /// Starts on the view's step, if that is a new one.
  void follow_view();
  unsigned percent_done() const { return percent_; }

 private:
  /// Tokens of one keyspace to be pulled from one member.
  struct Transfer {
    Bytes source;
    std::string keyspace;
    model::TokenRange tokens;
  };

  /// Each fails if its step ends first. A round's step that fails otherwise makes the round partial.
  Async<> do_step(ViewPtr view);
  Async<> stream(ViewPtr view);
  Async<> hand_over(ViewPtr view);
  Async<> settle(ViewPtr view);
  Async<> flush(ViewPtr view);
  Async<> try_to_flush(ViewPtr view);
  Async<> repair(ViewPtr view);
  Async<> tidy(ViewPtr view);

  /// From the replicas of each range of which `wants(replicas, keyspace, token)`.
  std::vector<Transfer> plan_transfers(
      const View& view,
      const std::function<bool(const Members&, const std::string&, ring::Token)>& wants) const;
  Async<> transfer_all(ViewPtr step, std::vector<Transfer> transfers);
  Async<> transfer(const View& step, const Transfer& wanted, schema::Generation generation);
  Async<wire::Progress> report();

  Context& context_;
  Hints& hints_;
  BatchLog& batches_;
  Proposer& paxos_;
  Cleanup cleanup_{context_};
  std::optional<wire::Progress> progress_;
  unsigned percent_ = 0;
};

}  // namespace sibila::cluster
