#pragma once

#include "cluster/context.h"
#include "cluster/range_horizons.h"

/// This node's part in other nodes' Paxos rounds. It keeps a promise and the last accepted value for each
/// partition that has had a conditional write since the last rounds of repair.
namespace sibila::cluster {

void serve_paxos(Context& context);

/// Older ballots are refused, and what they left counts as absent, so replicas may erase it in their own
/// time.
inline Timestamp oldest_ballot(const View& view) {
  return view.state.repaired_before() * kMicrosPerSecond;
}

/// Whether it has a write that a proposer must see through. Once a later round of repair has finished its
/// partition, one has either reached every replica or been superseded.
inline bool is_owed(const wire::Decision& decision, const View& view, BytesView prefix) {
  return !decision.patch().empty() && decision.round() >= last_finished_round(view, prefix);
}

/// Merges another replica's acceptors for those rows' keys into this node's.
Async<> pull_acceptors(Context& context, const View& view, const Member& source, replica::KeyRange keys);

/// The prefixes of the partitions where this node has accepted a write and not heard that it was chosen.
Async<std::vector<Bytes>> unfinished_partitions(Context& context);

/// Erases those of a range that this node does not hold. Fails if the view's step ends first.
Async<> erase_acceptors(Context& context, const View& view, replica::KeyRange keys);

/// Erases what no round can need again.
Async<> forget_acceptors(Context& context);

/// For rows that this node is about to forget: their acceptors no longer say "committed".
Async<> doubt_commits(Context& context, replica::KeyRange keys);

}  // namespace sibila::cluster
