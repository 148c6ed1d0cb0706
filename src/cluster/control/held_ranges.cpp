#include "cluster/control/held_ranges.h"

#include <set>

namespace sibila::cluster {
namespace {

bool must_be_held(const wire::State& state, const Members& old, const Members& next) {
  if (std::ranges::is_permutation(old, next)) return false;
  const auto is_excused = [&](const Member* member) { return includes(state.excused(), member->id()); };
  const auto loses_or_gains = [&](const Bytes& id) { return includes(old, id) != includes(next, id); };
  return std::ranges::any_of(state.excused(), loses_or_gains) ||
         (!old.empty() && std::ranges::all_of(old, is_excused));
}

}  // namespace

bool can_excuse(const View& view, const Member& member) {
  const wire::State& state = view.state;
  const auto stays = [&](const Bytes& id) { return includes(state.target().members(), id); };
  const auto keeps_factors = [&](const wire::Replication& replication) {
    return view.layout.factors(replication.keyspace()) == view.target->factors(replication.keyspace());
  };
  return (state.step() == wire::ERASE || state.step() == wire::STREAM) &&
         includes(state.layout().members(), member.id()) &&
         std::ranges::all_of(state.layout().members(), stays) &&
         std::ranges::all_of(state.layout().keyspaces(), keeps_factors);
}

void excuse(wire::State& state, BytesView id) {
  state.add_excused(Bytes(id));
  hold_ranges(state);
}

// No member leaves, so the target's ring has every token of the old one.
void hold_ranges(wire::State& state) {
  const Layout old(state, state.layout());
  const Layout target(state, state.target());
  for (wire::Replication& replication : *state.mutable_target()->mutable_keyspaces()) {
    for (const auto& [last, site] : target.placement().ring()) {
      const Members& replicas = old.replicas(replication.keyspace(), last);
      if (!must_be_held(state, replicas, target.replicas(replication.keyspace(), last))) continue;
      wire::HeldRange& held = *replication.add_held();
      held.set_last_token(last);
      for (const Member* replica : replicas) held.add_replicas(replica->id());
    }
  }
}

std::size_t count_held_ranges(const wire::Layout& layout) {
  std::set<ring::Token> ends;
  for (const wire::Replication& replication : layout.keyspaces()) {
    for (const wire::HeldRange& range : replication.held()) ends.insert(range.last_token());
  }
  return ends.size();
}

wire::Layout without_held_ranges(wire::Layout layout) {
  for (wire::Replication& replication : *layout.mutable_keyspaces()) replication.clear_held();
  return layout;
}

}  // namespace sibila::cluster
