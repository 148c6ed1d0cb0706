#include "cluster/control/feature_level.h"

namespace sibila::cluster {

// Weak, so that the tests can link a program that passes for the next release.
[[gnu::weak]] const std::uint32_t kHighestFeatureLevel = 1;

Result<> check_feature_level(const wire::State& state, std::uint32_t highest) {
  if (feature_level_of(state) <= highest) return {};
  return invalid(
      "This node's release speaks up to feature level {}, and its cluster is at level {}. Run the release "
      "that the other nodes have",
      highest, feature_level_of(state));
}

// A member that goes back to the old release after its answer stops when it learns of the new level.
Async<> raise_feature_level(Context& context, Log& log) {
  const ViewPtr view = context.view;
  const Members members = view->active();
  std::vector<Async<wire::Ping>> calls;
  for (const Member* member : members)
    calls.push_back(context.messenger.call<wire::Ping>({*view, *member}, wire::PING, wire::Probe()));
  const std::vector<Result<wire::Ping>> answers = co_await results_of(context.runtime, std::move(calls));
  std::uint32_t level = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!answers[i])
      co_return invalid("Node {} does not answer. Start it, or remove it", members[i]->endpoint());
    level = std::max(level, answers[i]->highest_feature_level());
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (answers[i]->highest_feature_level() < level)
      co_return invalid("Node {} still runs an earlier release. Upgrade it first", members[i]->endpoint());
  }
  const Log::Change change = [&](Log::Draft& draft) -> Result<bool> {
    if (feature_level_of(draft.state) >= level) return false;
    for (const Member* member : draft.view.active()) {
      if (!includes(members, member->id()))
        return invalid("Node {} has just joined. Try again", member->endpoint());
    }
    draft.state.set_feature_level(level);
    return true;
  };
  co_return co_await log.propose(change, true).attempt();
}

}  // namespace sibila::cluster
