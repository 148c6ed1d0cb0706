#pragma once

#include "cluster/context.h"
#include "cluster/heal/progress.h"

namespace sibila::cluster {

/// This node's part in the step REPAIR: it brings together the replicas of each range of which it is the
/// first that is up. It compares only what their spans say is unrepaired (cluster/unrepaired.h).
///
/// It succeeds only if every replica of those ranges took part. A range's first replica, its primary, leads
/// whenever it runs. So if every member succeeds, every range has been repaired, whatever each thought of who
/// was up.
Async<> repair_ranges(Context& context, ViewPtr step, StepProgress& progress);

}  // namespace sibila::cluster
