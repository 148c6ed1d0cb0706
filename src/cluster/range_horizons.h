#pragma once

#include "cluster/view.h"
#include "replica/patch.h"
#include "store/table_retention.h"

/// How purging goes on while one member is away. A round that lacks only that member has **finished** each
/// range of which it has no copy, and there the horizon moves on as it would after a whole round.
///
/// That member may still have old writes for those ranges: as hints, in its batch log, or under way. **None
/// of them reaches a replica once a deletion that hides it may have been purged.** With two members away no
/// range is finished, since a batch that is half written may be in their logs alone.
namespace sibila::cluster {

/// At the end of a round that is not whole. `view` is of its last step.
void advance_range_horizons(wire::State& state, const View& view);

/// Of the last round that has finished any range, and in which that member took part.
std::uint64_t last_epoch_with(const wire::State& state, BytesView member);

/// Whether the round has gone on without one of those replicas, so that it cannot finish their range.
bool waits_for_absent(const View& view, const Members& replicas);

/// The number of the last round to have finished that partition. Every write of an earlier round has reached
/// all its replicas, or never will.
std::uint64_t last_finished_round(const View& view, BytesView prefix);

/// A member that was left out of a round's Settle or Flush sends nothing from before it during its Repair.
bool must_sit_out(const View& view, BytesView self, std::uint64_t round_of_write);
/// Whether a write that is under way must be given up, since a round has not waited for it.
bool is_left_behind(const View& view, BytesView self, std::uint64_t round_of_write);

/// Whether it is too late to replay that entry of the batch log. If any of it was ever written, a round has
/// replayed all of it. An entry at ANY that only the absent member has is good for half of gc_grace_seconds.
bool is_obsolete(const View& view, const wire::DeferredWrite& entry, const replica::Patch& parts);

/// Where a table may be purged further than the last whole round allows.
std::vector<store::RangeHorizon> range_horizons_of(const wire::RangeHorizons& horizons,
                                                   const schema::Table& table);

}  // namespace sibila::cluster
