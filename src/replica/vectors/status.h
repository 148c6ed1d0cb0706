#pragma once

#include "replica/vectors/graph_cache.h"

namespace sibila::replica {

/// Of one index of vectors, on one node.
struct VectorIndexStatus {
  std::uint64_t vectors = 0;
  std::uint64_t removed = 0;
  std::uint64_t waiting_rows = 0;
  std::uint64_t graphs = 0;
  /// What its graphs would take in memory, and what they do.
  std::uint64_t bytes = 0;
  std::uint64_t loaded_bytes = 0;
};

Result<VectorIndexStatus> status_of(store::Snapshot& snapshot, const GraphCache& cache,
                                    schema::Generation index);

}  // namespace sibila::replica
