#pragma once

#include "node/router.h"
#include "node/system/client_info.h"
#include "node/system/recent_traces.h"
#include "node/system/snapshots.h"
#include "node/system/test_controls.h"
#include "node/system/usage.h"

namespace sibila::views {
class Keeper;
}

namespace sibila::node {

/// All that the virtual tables show and act on. Safe to share between threads.
struct SystemState {
  SystemState(Router& node_router, const Clock& clock)
      : router(node_router), started_at(clock.now_seconds()), usage(clock) {}

  Router& router;
  /// It stands before the router. Set before any call.
  views::Keeper* keeper = nullptr;
  /// Likewise these four.
  const query::Meter* meter = nullptr;
  std::map<std::string, std::string> settings;
  ClientLister list_clients = [](Completion<std::vector<ClientInfo>> done) { done({}); };
  std::optional<TestControls> test_controls;
  const Seconds started_at;
  RecentTraces traces;
  Usage usage;
  Snapshots snapshots;
};

}  // namespace sibila::node
