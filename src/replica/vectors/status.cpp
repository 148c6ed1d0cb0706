#include "replica/vectors/status.h"

namespace sibila::replica {

Result<VectorIndexStatus> status_of(store::Snapshot& snapshot, const GraphCache& cache,
                                    schema::Generation index) {
  VectorReader reader(snapshot, index);
  VectorIndexStatus status{.loaded_bytes = cache.bytes_of(index)};
  for (const GraphHeader& graph : TRY(reader.headers())) {
    status.vectors += graph.live;
    status.removed += graph.nodes - graph.live;
    status.bytes += graph.bytes;
    ++status.graphs;
  }
  TRY(reader.visit_waiting({}, [&](BytesView) {
    ++status.waiting_rows;
    return true;
  }));
  return status;
}

}  // namespace sibila::replica
