#pragma once

#include "base/clock.h"
#include "model/read.h"
#include "store/store.h"

/// Keeps the write times of a node that serves alone from going back when its clock does. Otherwise a write
/// would be acknowledged, and lose to the one that it was meant to replace.
///
/// Each batch with a client's write carries a floor, which is no lower than any time that the node's clock
/// had shown or given out by then. After a start, the clock gives only later write times. So each beats every
/// earlier write, whether the node or a client stamped that, unless the client's stamp was in the future:
/// those win, as in Cassandra.
namespace sibila::replica {

/// At a start.
Result<> restore_clock_floor(Clock& clock, const store::Store& store);

inline void note_clock_floor(Clock& clock, store::Batch& batch) {
  batch.clock = clock.keep_timestamps_above(clock.now());
}

/// The write time of a conditional write to the partition of `read`, which the caller has locked.
Result<Timestamp> time_to_replace(Clock& clock, store::Snapshot& snapshot, const model::Read& read);

}  // namespace sibila::replica
