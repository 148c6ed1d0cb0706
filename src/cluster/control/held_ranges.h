#pragma once

#include "cluster/view.h"

/// How a join ends while a member is down. That member is **excused**, and every range that it would lose or
/// gain is **held**: it keeps its old replicas, and moves once the member has returned or been removed.
///
///     A, B, C  ->  A, D, C    moves, though C is down
///     A, B, C  ->  A, B, D    is held, since C may have the only copy of a write at ONE
///
/// So each write is on as many of a range's new replicas as it was of the old ones. If only the excused have
/// it, they are still replicas. If another has it, every new replica that is not excused takes it.
namespace sibila::cluster {

/// Only while nodes join and nothing else changes, and before reads have switched to the new replicas.
bool can_excuse(const View& view, const Member& member);
void excuse(wire::State& state, BytesView id);

/// For the target's keyspaces, by those who have been excused.
void hold_ranges(wire::State& state);

std::size_t count_held_ranges(const wire::Layout& layout);
wire::Layout without_held_ranges(wire::Layout layout);

}  // namespace sibila::cluster
