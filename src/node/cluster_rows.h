#pragma once

#include "cluster/cluster.h"
#include "node/computed_table.h"

namespace sibila::node {

/// The rows of a table in `system` that tells of the nodes and the ring. Any other has none.
std::vector<ComputedRow> cluster_rows(std::string_view table, const cluster::Status& status, BytesView self,
                                      Seconds started_at);

/// For the token that ends each range, the endpoints of the keyspace's replicas.
std::map<ring::Token, std::vector<std::string>> owners_of(const cluster::View& view,
                                                          std::string_view keyspace);

}  // namespace sibila::node
