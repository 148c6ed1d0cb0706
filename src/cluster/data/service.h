#pragma once

#include "cluster/context.h"

namespace sibila::cluster {

/// Answers coordinators' reads and writes from this node's replica.
void serve_data(Context& context);

}  // namespace sibila::cluster
