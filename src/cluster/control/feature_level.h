#pragma once

#include "cluster/control/log.h"

/// The feature level says what the nodes may send each other and store. It is in the cluster's state.
///
/// A release that adds a message, an encoding or a file format that an earlier one would misread takes the
/// next level, and uses the new thing only once the state has that level. Until then any node may run either
/// release. The level is raised on request, once every member speaks it, and never falls.
namespace sibila::cluster {

/// A state from release 0.1.0 names none.
inline std::uint32_t feature_level_of(const wire::State& state) {
  return std::max(state.feature_level(), 1U);
}

/// Fails if a node that speaks up to `highest` cannot be a member.
Result<> check_feature_level(const wire::State& state, std::uint32_t highest);

/// To the highest that any member speaks. It fails unless all are up, and speak it.
Async<> raise_feature_level(Context& context, Log& log);

}  // namespace sibila::cluster
