#pragma once

#include "cluster/data/batch_log.h"
#include "cluster/data/paxos/proposer.h"
#include "cluster/heal/cleanup.h"
#include "cluster/heal/progress.h"

namespace sibila::cluster {

/// This node's part in the step that the cluster is at. After a restart it does that part again.
class Steps {
 public:
  Steps(Context& context, Hints& hints, BatchLog& batches, Proposer& paxos);

  /// Starts on the view's step, if that is a new one.
  void follow_view();
  void describe_progress(wire::Ping& ping) const;

 private:
  /// Each fails if its step ends first. A round's step that fails otherwise makes the round partial.
  Async<> do_step(ViewPtr view, std::shared_ptr<StepProgress> progress);
  Async<> hand_over(ViewPtr view);
  /// Ends once the views have caught up with the writes that this node has taken so far.
  Async<> await_notes(const View& view);
  Async<> settle(ViewPtr view);
  Async<> flush(ViewPtr view);
  Async<> try_to_flush(ViewPtr view);
  Async<> repair(ViewPtr view, StepProgress& progress);
  Async<> tidy(ViewPtr view);

  Async<wire::Progress> report();

  Context& context_;
  Hints& hints_;
  BatchLog& batches_;
  Proposer& paxos_;
  Cleanup cleanup_{context_};
  /// What the driver is told, and what people are.
  std::optional<wire::Progress> report_;
  std::shared_ptr<StepProgress> progress_ = std::make_shared<StepProgress>();
};

}  // namespace sibila::cluster
