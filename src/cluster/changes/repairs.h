#pragma once

#include "cluster/heal/step_calls.h"

/// What repair and moves owe to the change stream. Each does nothing for a table without cdc.
///
/// **A cell that a member holds is in one of that member's logs, or was on all the replicas when the member
/// copied it. And if it came by repair, its source had it in a synced log.** So the logs of writes have all
/// that the table has, until a member is lost. The logs of repairs then make up for that member's.
namespace sibila::cluster {

/// For rows that this loop lets in now from another replica.
replica::Provenance by_repair(const Context& context);

/// For after this replica has read rows of that table to give to another. A crash must not then take their
/// entries out of its log.
Async<> await_logged(Context& context, schema::Generation table);

/// For a range that this node has copied: logs as repairs the cells from that write time on, which not every
/// old replica may have.
Async<> log_unrepaired(StepCalls& calls, model::TokenRange tokens, Timestamp since);

}  // namespace sibila::cluster
