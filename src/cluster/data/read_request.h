#pragma once

#include "cluster/view.h"
#include "model/read.h"

/// A read on its way to a replica.
namespace sibila::cluster {

/// Sets what is the same in every request of a read. `is_alone` is as for tests_for_replicas().
void describe_read(wire::Read& request, const model::Read& read, bool is_alone);

/// The replica's side. The projection is left to Narrowing.
Result<> to_read(const wire::Read& request, const View& view, model::Read& read);
/// For a request that has one. `read` is the rest of it.
Result<model::Nearest> to_nearest(const wire::Read& request, const model::Read& read, std::size_t most_bytes);

/// A coordinator asks for more rows than its client did, when some of them prove stale.
inline constexpr std::size_t kMostNearestAsked = 4096;

}  // namespace sibila::cluster
