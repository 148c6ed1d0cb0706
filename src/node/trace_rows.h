#pragma once

#include "cluster/cluster.h"
#include "node/recent_traces.h"

namespace sibila::node {

/// Answers a read of system_traces.sessions or system_traces.events, on a node that serves alone at
/// `endpoint`.
void read_own_traces(const RecentTraces& traces, const std::string& endpoint, const model::Read& read,
                     model::RowSink& sink);

/// Likewise on a member, with the traces of its whole cluster.
void read_cluster_traces(cluster::Cluster& cluster, const model::Read& read, model::RowSink& sink,
                         Completion<> done);

}  // namespace sibila::node
