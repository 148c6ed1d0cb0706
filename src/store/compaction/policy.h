#pragma once

#include "store/options.h"
#include "store/table_retention.h"
#include "store/version.h"

/// Which runs are worth merging. Nobody tunes this.
namespace sibila::store {

/// Segments grow with their table, so that it has about a hundred. A compaction frees its inputs segment by
/// segment, and so needs room for about one of each input.
std::uint64_t segment_size_for(std::span<const RunPtr> runs, const Limits& limits);

/// The most runs, from the smallest up, of which none is more than a third; or none. A row is then rewritten
/// only when its run triples, and a table has at most three runs of each size. If compactions fall behind,
/// they take more runs at once, and so catch up.
Runs choose_tier(Runs runs, const Limits& limits);

/// The share of the inputs' bytes that merging them would drop, judged by merging a few entries chosen at
/// random. `whole` is the store's present state.
Result<double> estimate_garbage(Snapshot& whole, TableId table, const Runs& inputs,
                                const Retention& retention, std::uint64_t seed);

/// Whether time has made any of the run's cells fit to lose their values, or to be purged.
bool has_aged(const Run& run, const Retention& retention);

/// The run's segments that hold nothing worth keeping. It reads no page.
std::vector<SegmentPtr> find_purgeable_segments(Snapshot& whole, TableId table, const RunPtr& run,
                                                const Retention& retention);

}  // namespace sibila::store
