#pragma once

#include "server/server.h"

namespace sibila::server {

/// In Prometheus's text format. Without a node, only what is known of the process.
std::string metrics_page(node::Node* node, const Server* server);

}  // namespace sibila::server
