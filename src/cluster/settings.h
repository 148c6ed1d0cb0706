#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/budget.h"

namespace sibila::cluster {

/// How long a coordinator works on a request before it reports a time-out.
struct Timeouts {
  std::chrono::milliseconds write{2000};
  /// It starts anew with each stretch of rows.
  std::chrono::milliseconds read{5000};
  /// For all the Paxos rounds of a conditional write or a serial read.
  std::chrono::milliseconds serial{5000};
  /// For an entry of the metadata log: a change of schema or of members.
  std::chrono::milliseconds schema{10000};
};

struct Settings {
  std::string cluster_name = "Test Cluster";
  std::string data_centre = "datacenter1";
  std::string rack = "rack1";
  /// Where clients and other nodes reach this one, as ADDRESS:PORT.
  std::string endpoint = "127.0.0.1:9042";

  /// Endpoints to find the cluster by. Without any, a node that is no member serves alone until another joins
  /// it.
  std::vector<std::string> seeds;
  /// The endpoint or host id of a dead member whose place this new node takes.
  std::string replaces;

  /// Without it there are no hints, no repair by reads and none in the background.
  bool heals = true;
  std::chrono::seconds repair_interval = std::chrono::hours(1);
  std::chrono::seconds hint_window = std::chrono::hours(3);
  std::size_t hint_bytes = std::size_t{1} << 30;
  MemoryPlan memory;
  Timeouts timeouts;
};

}  // namespace sibila::cluster
