#pragma once

#include "cluster/context.h"

namespace sibila::cluster {

/// A read that has a Nearest. Each range of the ring is searched by enough replicas for the read's level, and
/// each node makes one search, of all the ranges that fall to it.
///
/// A row is taken as it is only if all who searched its range gave it alike. Any other is read again by its
/// key, which merges and repairs it, so no answer is older than the level allows. Stale rows may have crowded
/// out others; then the nodes are asked for more.
///
/// Each replica tests the filter on its own copy. So a row is missed while none of them has both its vector
/// and the value that it is filtered by, which takes two writes that failed at different replicas.
Async<> coordinate_nearest(Context& context, const model::Read& read, model::RowSink& sink);

}  // namespace sibila::cluster
