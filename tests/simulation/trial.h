#pragma once

#include "simulation/checks.h"

namespace sibila::simulation {

struct Verdict {
  std::vector<std::string> violations;
  std::uint64_t fingerprint = 0;
  std::size_t nodes = 0;
  std::size_t acknowledged = 0;
  std::uint64_t epochs = 0;
  bool has_purged_without_member = false;
  bool has_joined_without_member = false;
};

/// Forms a cluster, runs clients and the nemesis on it together, lets it heal, and judges it. Every 200th
/// seed has 50 nodes, every 1,000th 100, and the others 3 to 7.
Verdict run_trial(std::uint64_t seed, Fault fault = Fault::kNone);
/// Runs the same clients on a node that serves alone, while its power fails and its clock jumps.
Verdict run_lone_trial(std::uint64_t seed, Fault fault = Fault::kNone);

/// Likewise for the copies that the database keeps: views, and a table that is fed by a change stream. These
/// have 3 to 6 nodes, and a shorter storm with more frequent faults.
Verdict run_trial_of_copies(std::uint64_t seed, Fault fault = Fault::kNone);
Verdict run_lone_trial_of_copies(std::uint64_t seed, Fault fault = Fault::kNone);

}  // namespace sibila::simulation
