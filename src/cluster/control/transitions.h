#pragma once

#include <set>

#include "base/clock.h"
#include "cluster/view.h"

/// How the cluster's state may change. Each takes the next state, which has its new epoch already.
namespace sibila::cluster {

wire::State first_state(Bytes cluster_id, std::string name, Member founder, const schema::Schema& schema);

/// Places new keyspaces, and fences off the requests that name a retired generation.
void follow_schema(wire::State& state, const View& before, const schema::Schema& after);

/// The member with that endpoint, address or host id.
Result<Member*> find_member(wire::State& state, std::string_view name);

/// Adds a node as joining, with tokens of its own or those of the member that it replaces.
Result<> admit(wire::State& state, Member joiner, Member* replaced, Random& random);
Result<> start_leaving(wire::State& state, const schema::Schema& schema, BytesView id, bool is_forced);
Result<> remove_member(wire::State& state, BytesView id);

/// Whether the members or the replication have changed so that ranges must start to move, or start again.
bool needs_movement(const View& view);
/// The ids of those that must take part in the one under way: who joins or leaves, and the old and the new
/// replicas of each range that moves, unless they are excused. Any other can only coordinate there, and the
/// replicas fence it off.
std::set<Bytes> concerned_by_movement(const View& view);
void start_movement(wire::State& state, const schema::Schema& schema);
/// The next round starts at once, and does not rest.
void ask_for_repair(wire::State& state, bool is_full);
void start_round(wire::State& state, Seconds now);

/// What a step of a round has lacked.
struct StepOutcome {
  std::set<Bytes> absent;
  bool has_failed = false;
};
/// Once every member that it waits for has done its part. `view` is of the state before.
void finish_step(wire::State& state, const View& view, const StepOutcome& outcome);

}  // namespace sibila::cluster
