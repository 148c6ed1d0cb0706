#pragma once

#include "node/node.h"
#include "session/transport.h"

namespace sibila::node {

/// Runs a Session's statements on a node in this process, on the threads that submit them.
std::unique_ptr<session::Transport> embedded_transport(std::shared_ptr<Node> node);

}  // namespace sibila::node
