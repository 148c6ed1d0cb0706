#pragma once

#include "cluster/cluster.h"
#include "protocol/messages.h"

namespace sibila::node {

/// What drivers must be told when a node's knowledge of its cluster goes from one to the other.
std::vector<protocol::Notice> events_between(const cluster::Status& before, const cluster::Status& after);

/// An endpoint's inet value and port.
std::pair<Bytes, std::uint16_t> address_of(const std::string& endpoint);

}  // namespace sibila::node
