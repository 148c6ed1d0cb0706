#pragma once

#include "cluster/view.h"
#include "query/environment.h"

namespace sibila::node {

/// For the token that ends each range, the endpoints of the keyspace's replicas.
std::map<ring::Token, std::vector<std::string>> owners_of(const cluster::View& view,
                                                          std::string_view keyspace);

query::Topology topology_of(const cluster::ViewPtr& view);

}  // namespace sibila::node
