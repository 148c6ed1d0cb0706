#pragma once

#include <chrono>

#include "tools/bench/workload.h"

namespace sibila::tools {

struct Measurement {
  std::uint64_t operations = 0;
  double seconds = 0;
  /// Of latency, in milliseconds.
  double p50 = 0;
  double p95 = 0;
  double p99 = 0;
  double p999 = 0;
  double max = 0;
};

/// Runs operations 0 to `count` - 1, starting one whenever another ends. A wrong reply ends it with an error.
Result<Measurement> run_load(Session& session, const Workload& workload, std::uint64_t count,
                             std::size_t in_flight);

}  // namespace sibila::tools
