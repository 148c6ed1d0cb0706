#pragma once

#include "cluster/control/log.h"

/// Finds the pages that this node's disk has spoilt, and replaces their partitions with the other replicas'.
///
///     set aside    the table's runs, so that later writes stay apart
///     cordon       nobody reads those tokens here
///     fence        every write in those runs is now on the others, or will be sent again to all
///     take         all that each other replica has of those tokens, as ordinary writes
///     excise       those tokens from the runs that were set aside
///
/// It forgets the sound copies in the old runs too. The damaged page may have held a tombstone that the
/// others have purged, and what that hid would come back. So for those tokens this is a lost disk: what only
/// this node had is gone. Until the last step nothing is, and a failure before it leaves the damage as it
/// was.
namespace sibila::cluster {

/// For ever, on control. Each segment is checked once in every scrub interval, and damage is mended as soon
/// as anything has met it.
Async<> scrub_and_mend(Context& context, Log& log);

}  // namespace sibila::cluster
