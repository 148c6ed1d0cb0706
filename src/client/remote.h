#pragma once

#include "client/route.h"
#include "session/transport.h"

namespace sibila::client {

/// Blocks until a node has been reached.
Result<std::unique_ptr<session::Transport>> remote_transport(Route route);

}  // namespace sibila::client
