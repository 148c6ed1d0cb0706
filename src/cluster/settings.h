#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.h"

namespace sibila::cluster {

/// The highest that this release speaks. See control/feature_level.h.
extern const std::uint32_t kHighestFeatureLevel;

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
  /// NAME:PORT, if the endpoint is a name's. The node follows that name to other addresses.
  std::string advertised_name;

  /// Endpoints to find the cluster by. Without any, a node that is no member serves alone until another joins
  /// it.
  std::vector<std::string> seeds;
  /// The endpoint or host id of a dead member whose place this new node takes.
  std::string replaces;
  /// Other nodes have this one as their seed, though it has none itself.
  bool is_seed = false;
  /// Whoever starts this node knows that no cluster has lost it, so it need not listen for one.
  bool is_new_cluster = false;

  /// Whether the folder has been copied since the node last ran on it.
  bool is_folder_copied = false;
  /// In seconds, if it has a folder.
  std::optional<std::int64_t> folder_made_at;

  /// Without it there are no hints, no repair by reads and none in the background, and no scrub or mending.
  bool heals = true;
  std::chrono::seconds repair_interval = std::chrono::hours(1);
  /// With 0, damage is mended only once a read or a compaction has met it.
  std::chrono::seconds scrub_interval = std::chrono::days(7);
  std::chrono::seconds hint_window = std::chrono::hours(3);
  /// How long a member is down before a join goes on without it.
  std::chrono::milliseconds join_patience = std::chrono::seconds(10);
  std::size_t hint_bytes = std::size_t{1} << 30;
  /// Only a simulation of another release has another.
  std::uint32_t highest_feature_level = kHighestFeatureLevel;
  MemoryPlan memory;
  /// The node's, for results under way. Null if nothing waits for room in it.
  Budget* results = nullptr;
  Timeouts timeouts;
};

}  // namespace sibila::cluster
