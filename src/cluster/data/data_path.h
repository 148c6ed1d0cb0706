#pragma once

#include "cluster/changes/exchange.h"
#include "cluster/data/coordinator.h"
#include "cluster/data/paxos/acceptor.h"
#include "cluster/data/service.h"

namespace sibila::cluster {

/// What each loop has of its own, to coordinate requests and to serve them as a replica.
struct DataPath {
  DataPath(Context& context, Hints& hints)
      : writes(context, hints),
        batches(context, writes),
        paxos(context, writes),
        coordinator(context, writes, batches, paxos) {
    serve_data(context);
    serve_paxos(context);
    serve_changes(context);
  }

  Writes writes;
  BatchLog batches;
  Proposer paxos;
  Coordinator coordinator;
};

}  // namespace sibila::cluster
