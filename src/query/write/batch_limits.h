#pragma once

#include <cstddef>

namespace sibila::query {

/// For batches of several partitions. The defaults are Cassandra's: Sibila could take more, but an
/// application that is tested here must not then fail there.
struct BatchLimits {
  std::size_t warn_bytes = 5 << 10;
  std::size_t fail_bytes = 50 << 10;
  /// For a batch that is not logged.
  std::size_t warn_partitions = 10;
};

}  // namespace sibila::query
