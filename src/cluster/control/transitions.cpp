#include "cluster/control/transitions.h"

#include <algorithm>

#include "cluster/control/held_ranges.h"
#include "cluster/range_horizons.h"
#include "types/uuid.h"

namespace sibila::cluster {
namespace {

bool stays(const Member& member) {
  return member.status() == Member::JOINING || member.status() == Member::NORMAL;
}

bool is_in(const wire::Layout& layout, const Member& member) {
  return includes(layout.members(), member.id());
}

/// Each keyspace has its replication in `settled` if it is there, and otherwise the schema's.
void place_keyspaces(wire::Layout& layout, const schema::Schema& schema, const wire::Layout& settled) {
  google::protobuf::RepeatedPtrField<wire::Replication> placed;
  for (const auto& [name, keyspace] : schema.keyspaces) {
    if (keyspace->kind != schema::Keyspace::Kind::kUser) continue;
    wire::Replication& replication = *placed.Add();
    if (const auto old = std::ranges::find(settled.keyspaces(), name, &wire::Replication::keyspace);
        old != settled.keyspaces().end()) {
      replication = *old;
      continue;
    }
    replication.set_keyspace(name);
    for (const auto& [centre, copies] : keyspace->replication.factors) {
      wire::Factor& factor = *replication.add_factors();
      factor.set_data_centre(centre);
      factor.set_copies(copies);
    }
  }
  layout.mutable_keyspaces()->Swap(&placed);
}

wire::Layout wanted_layout(const wire::State& state, const schema::Schema& schema) {
  wire::Layout layout;
  for (const Member& member : state.members()) {
    if (stays(member)) layout.add_members(member.id());
  }
  place_keyspaces(layout, schema, {});
  return layout;
}

void enter(wire::State& state, wire::Step step) {
  state.set_step(step);
  state.set_step_epoch(state.epoch());
  state.set_fence(state.epoch());
}

/// Forgets all but the ids of the members in that status that no layout names.
void forget(wire::State& state, Member::Status status) {
  auto& members = *state.mutable_members();
  for (auto member = members.begin(); member != members.end();) {
    if (member->status() != status || is_in(state.layout(), *member) || is_in(state.target(), *member)) {
      ++member;
      continue;
    }
    state.add_removed(member->id());
    member = members.erase(member);
  }
}

void finish_movement(wire::State& state) {
  *state.mutable_layout() = state.target();
  state.clear_target();
  if (count_held_ranges(state.layout()) == 0) state.clear_excused();
  for (Member& member : *state.mutable_members()) {
    if (member.status() == Member::JOINING && is_in(state.layout(), member))
      member.set_status(Member::NORMAL);
    if (member.status() == Member::LEAVING && !is_in(state.layout(), member)) member.set_status(Member::LEFT);
  }
  forget(state, Member::GONE);
}

// Each horizon is a round behind, so that a hint which this round has not made obsolete meets the deletions
// of its time.
void finish_round(wire::State& state, const View& view) {
  if (is_partial(state.round())) return advance_range_horizons(state, view);
  state.set_repaired_before(state.whole_round().started_at());
  *state.mutable_whole_round() = state.round();
  state.mutable_whole_round()->set_epoch(state.step_epoch());
  state.clear_range_horizons();
  state.set_are_batches_logged_twice(true);
}

}  // namespace

wire::State first_state(Bytes cluster_id, std::string name, Member founder, const schema::Schema& schema) {
  wire::State state;
  state.set_cluster_id(std::move(cluster_id));
  state.set_name(std::move(name));
  state.set_epoch(1);
  founder.set_status(Member::NORMAL);
  *state.add_members() = std::move(founder);
  *state.mutable_layout() = wanted_layout(state, schema);
  return state;
}

void follow_schema(wire::State& state, const View& before, const schema::Schema& after) {
  state.set_schema_epoch(state.epoch());
  place_keyspaces(*state.mutable_layout(), after, state.layout());
  if (state.has_target()) place_keyspaces(*state.mutable_target(), after, state.target());
  if (state.has_target() && state.step() != wire::SWITCH && !state.excused().empty()) hold_ranges(state);
  for (const auto& [generation, table] : before.tables()) {
    const schema::TablePtr now = after.find_table(table->keyspace, table->name);
    if (!now || now->generation != generation) state.set_fence(state.epoch());
  }
}

Result<Member*> find_member(wire::State& state, std::string_view name) {
  Member* found = nullptr;
  for (Member& member : *state.mutable_members()) {
    const std::string_view endpoint = member.endpoint();
    if (member.status() == Member::GONE || member.status() == Member::LEFT) continue;
    if (name != endpoint && name != endpoint.substr(0, endpoint.rfind(':')) &&
        name != types::format_uuid(member.id()))
      continue;
    if (found != nullptr)
      return invalid("Several members are at {}: give the port too, or the host id", name);
    found = &member;
  }
  if (found == nullptr)
    return invalid("No member has the address or host id {}; `sibila status` lists them", name);
  return found;
}

Result<> admit(wire::State& state, Member joiner, Member* replaced, Random& random) {
  joiner.set_status(Member::JOINING);
  joiner.clear_tokens();
  if (replaced != nullptr) {
    *joiner.mutable_tokens() = replaced->tokens();
    TRY(remove_member(state, Bytes(replaced->id())));
  }
  if (const Result<Member*> holder = find_member(state, joiner.endpoint())) {
    return invalid(
        "{0} is the address of member {1}, and this is a new node. If that one's data is lost, start this "
        "one with --replace {0}",
        joiner.endpoint(), types::format_uuid((*holder)->id()));
  }
  if (replaced == nullptr) {
    std::vector<ring::Site> sites;
    for (const Member& member : state.members()) {
      if (stays(member)) sites.push_back(site_of(member));
    }
    for (const ring::Token token : ring::allocate_tokens(sites, joiner.data_centre(), random))
      joiner.add_tokens(token);
  }
  const auto is_neighbour = [&](const Member& member) {
    return member.status() == Member::NORMAL && member.data_centre() == joiner.data_centre();
  };
  if (std::ranges::count_if(state.members(), is_neighbour) < 2) state.set_are_batches_logged_twice(false);
  *state.add_members() = std::move(joiner);
  std::sort(state.mutable_members()->pointer_begin(), state.mutable_members()->pointer_end(),
            [](const Member* a, const Member* b) { return a->id() < b->id(); });
  return {};
}

Result<> start_leaving(wire::State& state, const schema::Schema& schema, BytesView id, bool is_forced) {
  Member& leaver = *std::ranges::find(*state.mutable_members(), id, &Member::id);
  if (leaver.status() == Member::JOINING)
    return invalid("This node is still joining. Stop it, and use `sibila removenode`");
  if (leaver.status() != Member::NORMAL) return {};
  leaver.set_status(Member::LEAVING);
  const auto count_in = [&](const std::string& centre) {
    return std::ranges::count_if(state.members(), [&](const Member& member) {
      return member.status() == Member::NORMAL && (centre.empty() || member.data_centre() == centre);
    });
  };
  if (count_in("") == 0) return invalid("The last node cannot leave: its data would have nowhere to go");
  for (const auto& [name, keyspace] : schema.keyspaces) {
    for (const auto& [centre, copies] : keyspace->replication.factors) {
      if (keyspace->kind != schema::Keyspace::Kind::kUser ||
          (!centre.empty() && centre != leaver.data_centre()))
        continue;
      if (count_in(centre) == 0)
        return invalid("Keyspace {} keeps copies in {}, and this is its last node. Alter the keyspace first",
                       name, centre);
      if (count_in(centre) < copies && !is_forced) {
        return invalid(
            "Keyspace {} keeps {} copies, and {} nodes would be left. Lower its replication factor, or give "
            "--force",
            name, copies, count_in(centre));
      }
    }
  }
  return {};
}

Result<> remove_member(wire::State& state, BytesView id) {
  std::ranges::find(*state.mutable_members(), id, &Member::id)->set_status(Member::GONE);
  state.add_loss_epochs(state.epoch());
  state.set_are_batches_logged_twice(false);
  // With only leavers left, they stay.
  if (std::ranges::count(state.members(), Member::NORMAL, &Member::status) == 0) {
    const auto leaver = std::ranges::find(*state.mutable_members(), Member::LEAVING, &Member::status);
    if (leaver == state.mutable_members()->end()) return invalid("No node with data would be left");
    leaver->set_status(Member::NORMAL);
  }
  state.set_fence(state.epoch());
  forget(state, Member::GONE);
  return {};
}

bool needs_movement(const View& view) {
  const wire::State& state = view.state;
  if (!state.has_target()) {
    return wanted_layout(state, *view.schema).SerializeAsString() !=
           without_held_ranges(state.layout()).SerializeAsString();
  }
  return state.step() != wire::SWITCH &&
         std::ranges::count(view.target->members(), Member::GONE, &Member::status) > 0;
}

std::set<Bytes> concerned_by_movement(const View& view) {
  std::set<Bytes> concerned;
  const std::vector<model::TokenRange> ranges = view.ranges();
  for (const wire::Replication& replication : view.state.target().keyspaces()) {
    for (const model::TokenRange& range : ranges) {
      const Members& old = view.layout.replicas(replication.keyspace(), range.last);
      const Members& next = view.target->replicas(replication.keyspace(), range.last);
      if (std::ranges::is_permutation(old, next)) continue;
      for (const Member* replica : old) concerned.insert(replica->id());
      for (const Member* replica : next) concerned.insert(replica->id());
    }
  }
  for (const Member& member : view.state.members()) {
    if (is_in(view.state.layout(), member) != is_in(view.state.target(), member))
      concerned.insert(member.id());
  }
  for (const Bytes& id : view.state.excused()) concerned.erase(id);
  return concerned;
}

void start_movement(wire::State& state, const schema::Schema& schema) {
  if (state.step() >= wire::SETTLE) {
    state.mutable_round()->set_has_failed(true);
    if (state.round().is_forced()) ask_for_repair(state, state.round().is_full());
  }
  *state.mutable_target() = wanted_layout(state, schema);
  state.clear_excused();
  forget(state, Member::GONE);
  enter(state, wire::ERASE);
}

void ask_for_repair(wire::State& state, bool is_full) {
  state.set_wants_repair(true);
  if (is_full) state.set_wants_full_repair(true);
}

void start_round(wire::State& state, Seconds now) {
  wire::Round& round = *state.mutable_round();
  round.set_number(round.number() + 1);
  round.set_started_at(std::max(now, round.started_at()));
  round.set_is_forced(state.wants_repair());
  round.set_is_full(state.wants_full_repair());
  round.set_has_failed(false);
  round.clear_absent();
  state.set_wants_repair(false);
  state.set_wants_full_repair(false);
  forget(state, Member::LEFT);
  enter(state, wire::SETTLE);
}

void finish_step(wire::State& state, const View& view, const StepOutcome& outcome) {
  if (outcome.has_failed) state.mutable_round()->set_has_failed(true);
  for (const Bytes& id : outcome.absent) {
    if (!includes(state.round().absent(), id)) state.mutable_round()->add_absent(id);
  }
  switch (state.step()) {
    case wire::ERASE: return enter(state, wire::STREAM);
    case wire::STREAM: return enter(state, wire::SWITCH);
    case wire::SWITCH: finish_movement(state); break;
    case wire::SETTLE: return enter(state, wire::FLUSH);
    case wire::FLUSH: return enter(state, wire::REPAIR);
    default: finish_round(state, view);
  }
  enter(state, wire::IDLE);
}

}  // namespace sibila::cluster
