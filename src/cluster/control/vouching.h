#pragma once

#include "cluster/context.h"

namespace sibila::cluster {

/// Ends once every other voter has vouched for this node's folder (see Lineage), and logs whom it waits for.
Async<> await_vouching(Context& context);

}  // namespace sibila::cluster
