#include "cluster/quorum.h"

#include "ring/consistency.h"

namespace sibila::cluster {

int Quorum::Group::count_of(const Members& some) const {
  return static_cast<int>(std::ranges::count_if(
      members, [&](const Member* member) { return std::ranges::count(some, member) > 0; }));
}

void Quorum::add_groups(const Layout& layout, std::string_view keyspace, ring::Token token,
                        const std::string& local) {
  const Members& replicas = layout.replicas(keyspace, token);
  for (const Member* replica : replicas) {
    if (std::ranges::count(replicas_, replica) == 0) replicas_.push_back(replica);
  }
  const ring::Factors& factors = layout.factors(keyspace);
  int copies = 0;
  for (const auto& [centre, factor] : factors) copies += factor;
  const auto add_centre = [&](const std::string& centre, int its_copies) {
    Group& group = groups_.emplace_back();
    group.needed = ring::replicas_needed(level_, its_copies);
    for (const Member* replica : replicas) {
      if (centre.empty() || replica->data_centre() == centre) group.members.push_back(replica);
    }
  };
  switch (level_) {
    case Consistency::kLocalOne:
    case Consistency::kLocalQuorum:
    case Consistency::kLocalSerial:
      return add_centre(local, factors.contains("")      ? copies
                               : factors.contains(local) ? factors.at(local)
                                                         : 0);
    case Consistency::kEachQuorum:
      for (const auto& [centre, factor] : factors) add_centre(centre, factor);
      return;
    default: return add_centre("", copies);
  }
}

Quorum Quorum::to_read(const Context& context, const View& view, std::string_view keyspace, ring::Token token,
                       Consistency level) {
  Quorum quorum;
  quorum.level_ = level;
  quorum.add_groups(view.for_reads(), keyspace, token, context.settings.data_centre);
  return quorum;
}

Quorum Quorum::to_write(const Context& context, const View& view, std::string_view keyspace,
                        ring::Token token, Consistency level) {
  Quorum quorum;
  quorum.level_ = level;
  for (const Layout* layout : view.for_writes())
    quorum.add_groups(*layout, keyspace, token, context.settings.data_centre);
  return quorum;
}

Quorum Quorum::majority_of(Members voters) {
  Quorum quorum;
  const int needed = static_cast<int>(voters.size() / 2) + 1;
  quorum.groups_.push_back({std::move(voters), needed});
  return quorum;
}

bool Quorum::is_met_by(const Members& members) const {
  return std::ranges::all_of(groups_,
                             [&](const Group& group) { return group.count_of(members) >= group.needed; });
}

const Quorum::Group& Quorum::first_unmet(const Members& members) const {
  const auto unmet = std::ranges::find_if(
      groups_, [&](const Group& group) { return group.count_of(members) < group.needed; });
  return unmet != groups_.end() ? *unmet : groups_.front();
}

Members Quorum::members() const {
  Members all;
  for (const Group& group : groups_) {
    for (const Member* member : group.members) {
      if (std::ranges::count(all, member) == 0) all.push_back(member);
    }
  }
  return all;
}

Members Quorum::choose(const Members& candidates) const {
  Members chosen;
  for (const Member* candidate : candidates) {
    const auto wants = [&](const Group& group) {
      return std::ranges::count(group.members, candidate) > 0 && group.count_of(chosen) < group.needed;
    };
    if (std::ranges::any_of(groups_, wants)) chosen.push_back(candidate);
  }
  return chosen;
}

Result<> Quorum::check_available(const Liveness& liveness) const {
  const auto has_enough_up = [&](const Group& group) {
    int lacking = group.needed;
    for (auto member = group.members.begin(); lacking > 0 && member != group.members.end(); ++member)
      lacking -= liveness.is_up(**member) ? 1 : 0;
    return lacking <= 0;
  };
  if (std::ranges::all_of(groups_, has_enough_up)) return {};
  const Members up = liveness.up_among(members());
  const Group& group = first_unmet(up);
  return fail_with(ErrorCode::kUnavailable,
                   fmt::format("Cannot achieve consistency level {}: it needs {} replicas, and {} are up",
                               ring::name_of(level_), group.needed, group.count_of(up)),
                   {.consistency = level_, .required = group.needed, .received = group.count_of(up)});
}

Failure Quorum::timeout(ErrorCode code, const Members& answered, std::string write_type,
                        const std::optional<Error>& cause, int contentions) const {
  const Group& group = first_unmet(answered);
  const int received = group.count_of(answered);
  return fail_with(
      code,
      fmt::format("Operation timed out - received only {} responses.{}", received,
                  cause && cause->code == ErrorCode::kIo ? " A replica says: " + cause->message : ""),
      {.consistency = level_,
       .required = group.needed,
       .received = received,
       .data_present = received > 0,
       .write_type = std::move(write_type),
       .contentions = contentions});
}

wire::Vote vote_on(const wire::Ballot& ballot, wire::Acceptor& state) {
  wire::Vote vote;
  const bool prepares = ballot.phase() == wire::Ballot::PREPARE;
  vote.set_agrees(prepares ? ballot.number() > state.promised() : ballot.number() >= state.promised());
  if (vote.agrees()) state.set_promised(ballot.number());
  // A proposal that arrives again after its commit must not unmark that.
  if (vote.agrees() && !prepares && ballot.number() > state.accepted()) {
    state.set_accepted(ballot.number());
    state.set_value(ballot.value());
    state.set_is_committed(false);
  }
  if (vote.agrees() && prepares) *vote.mutable_state() = state;
  vote.mutable_state()->set_promised(state.promised());
  return vote;
}

}  // namespace sibila::cluster
