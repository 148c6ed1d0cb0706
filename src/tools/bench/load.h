#pragma once

#include <optional>

#include "tools/bench/workload.h"

namespace sibila::tools {

/// A run ends at whichever of its two bounds comes first.
struct Load {
  std::uint64_t operations = UINT64_MAX;
  std::optional<double> seconds;
  /// Over all sessions. Each must allow its share of them, rounded up.
  std::size_t in_flight = 1;
  /// Operations fall due at this rate a second, and their latency counts from then, however late they are
  /// sent. Without it, one starts whenever another ends.
  std::optional<double> rate;
  /// If given, so many threads share the sessions, and each waits for one statement at a time.
  std::optional<std::size_t> threads;
};

struct Measurement {
  std::uint64_t operations = 0;
  std::uint64_t rows_read = 0;
  double seconds = 0;
  /// Of this process: the generator's, and an embedded database's.
  double cpu_seconds = 0;
  /// Of latency, in milliseconds.
  double p50 = 0;
  double p95 = 0;
  double p99 = 0;
  double p999 = 0;
  double max = 0;
};

/// Sets the workload up, runs it over the sessions and verifies it. A wrong reply ends it with an error.
Result<Measurement> run_load(std::span<Session> sessions, const WorkloadKind& kind, const Dataset& data,
                             const Load& load);

}  // namespace sibila::tools
