#pragma once

#include "node/node.h"
#include "sibila/session.h"

namespace sibila::library {

/// A session on a node that is open already.
Result<Session> connect(std::shared_ptr<node::Node> node, const Options& options = {});

}  // namespace sibila::library
