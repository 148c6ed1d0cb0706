#pragma once

#include "node/router.h"
#include "node/system/recent_traces.h"
#include "node/system/snapshots.h"
#include "node/system/usage.h"

namespace sibila::node {

/// All that the virtual tables show and act on. Safe to share between threads.
struct SystemState {
  SystemState(Router& node_router, const Clock& clock)
      : router(node_router), started_at(clock.now_seconds()), usage(clock) {}

  Router& router;
  const Seconds started_at;
  RecentTraces traces;
  Usage usage;
  Snapshots snapshots;
};

}  // namespace sibila::node
