#pragma once

#include "cluster/control/log.h"

namespace sibila::cluster {

/// Moves the cluster from step to step, for ever. Every node runs this, and any may act, since the log orders
/// them; so that they seldom collide, each leaves it to the first voter that it sees up.
Async<> drive_steps(Context& context, Log& log);

}  // namespace sibila::cluster
