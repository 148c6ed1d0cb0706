#include "node/topology.h"

namespace sibila::node {

std::map<ring::Token, std::vector<std::string>> owners_of(const cluster::View& view,
                                                          std::string_view keyspace) {
  std::map<ring::Token, std::vector<std::string>> owners;
  for (const auto& [token, site] : view.for_reads().placement().ring()) {
    std::vector<std::string>& endpoints = owners[token];
    endpoints.clear();
    for (const cluster::Member* replica : view.for_reads().replicas(keyspace, token))
      endpoints.push_back(replica->endpoint());
  }
  return owners;
}

query::Topology topology_of(const cluster::ViewPtr& view) {
  query::Topology topology{.cluster_name = view->state.name(), .owners = [view](std::string_view keyspace) {
                             return owners_of(*view, keyspace);
                           }};
  for (const cluster::Member* member : view->active()) ++topology.nodes_by_data_centre[member->data_centre()];
  return topology;
}

}  // namespace sibila::node
