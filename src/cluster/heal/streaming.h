#pragma once

#include "cluster/heal/cleanup.h"
#include "cluster/heal/progress.h"

namespace sibila::cluster {

/// This node's part in the step STREAM, for each range that it is to hold and whose replicas change:
///
///  1. If the range is new to it, it copies all of that from one old replica.
///  2. It takes from every old replica what is unrepaired there, and the Paxos acceptors.
///
/// What is not unrepaired is on all the old replicas, so the copy has it. Therefore whatever any level had
/// acknowledged is then on every new replica.
///
/// It waits for an old replica that is down, and says so in the log. It fails only if the step ends first.
Async<> stream_ranges(Context& context, Cleanup& cleanup, ViewPtr step, StepProgress& progress);

}  // namespace sibila::cluster
