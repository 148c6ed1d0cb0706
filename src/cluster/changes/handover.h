#pragma once

#include "cluster/context.h"

namespace sibila::cluster {

/// Serves TAKE_CHANGES.
void serve_log_handovers(Context& control);

/// For a member that is leaving, in the step Switch. It gives all its logs of changes to a member that stays,
/// where they keep their ids and their offsets. So no reader's position changes.
///
/// It seals its own first. A write that is acknowledged in this step is in the new replicas' logs too, so
/// nobody needs what comes after the seal.
Async<> hand_over_logs(Context& control, ViewPtr view);

}  // namespace sibila::cluster
