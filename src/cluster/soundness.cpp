#include "cluster/soundness.h"

#include <algorithm>
#include <array>

#include "model/soundness.h"
#include "replica/keys.h"
#include "replica/patch.h"
#include "types/uuid.h"

namespace sibila::cluster {
namespace {

bool is_sound_timestamp(Timestamp time) {
  return model::is_sound_time(time / kMicrosPerSecond);
}

bool is_sound_member(const Member& member) {
  return member.id().size() == types::kUuidSize && !member.tokens().empty() &&
         Member::Status_IsValid(member.status());
}

bool is_sound_layout(const wire::Layout& layout, const wire::State& state) {
  const auto is_member = [&](const Bytes& id) {
    return std::ranges::binary_search(state.members(), id, {}, &Member::id);
  };
  const auto has_sound_factors = [](const wire::Replication& keyspace) {
    return std::ranges::all_of(keyspace.factors(),
                               [](const wire::Factor& factor) { return factor.copies() >= 0; });
  };
  const auto has_sound_held_ranges = [&](const wire::Replication& keyspace) {
    return std::ranges::all_of(keyspace.held(), [&](const wire::HeldRange& range) {
      return std::ranges::all_of(range.replicas(),
                                 [&](const Bytes& id) { return includes(layout.members(), id); });
    });
  };
  return std::ranges::all_of(layout.members(), is_member) &&
         std::ranges::all_of(layout.keyspaces(), has_sound_factors) &&
         std::ranges::all_of(layout.keyspaces(), has_sound_held_ranges);
}

bool are_sound_horizons(const wire::RangeHorizons& horizons) {
  using Range = wire::RangeHorizons::Range;
  const auto has_sound_times = [](const Range& range) {
    return model::is_sound_time(range.started_at()) && model::is_sound_time(range.repaired_before());
  };
  const auto has_sound_ranges = [&](const wire::RangeHorizons::Keyspace& keyspace) {
    return std::ranges::is_sorted(keyspace.ranges(), {}, &Range::last_token) &&
           std::ranges::all_of(keyspace.ranges(), has_sound_times);
  };
  return std::ranges::all_of(horizons.keyspaces(), has_sound_ranges) &&
         std::ranges::all_of(horizons.graces(), model::is_sound_time, &wire::RangeHorizons::Grace::seconds);
}

}  // namespace

bool is_sound(const wire::Acceptor& acceptor) {
  return is_sound_timestamp(acceptor.promised()) && is_sound_timestamp(acceptor.accepted());
}

bool is_sound(const wire::Acceptors& acceptors) {
  return std::ranges::all_of(acceptors.states(), [](const wire::Acceptor& one) { return is_sound(one); }) &&
         std::ranges::all_of(acceptors.prefixes(),
                             [](BytesView prefix) { return prefix.size() > replica::kTokenPrefixSize; });
}

bool is_sound(const wire::Ballot& ballot) {
  // The log's ballots are for no partition.
  return is_sound_timestamp(ballot.number()) &&
         (ballot.prefix().empty() || ballot.prefix().size() > replica::kTokenPrefixSize);
}

bool is_sound(const wire::Compare& compare) {
  return is_sound(compare.scope());
}

bool is_sound(const wire::Entry& entry) {
  const wire::State& state = entry.state();
  const auto& members = state.members();
  return std::ranges::all_of(members, is_sound_member) &&
         std::ranges::adjacent_find(members, std::greater_equal(), &Member::id) == members.end() &&
         std::ranges::any_of(members,
                             [](const Member& member) { return member.status() == Member::NORMAL; }) &&
         is_sound_layout(state.layout(), state) && is_sound_layout(state.target(), state) &&
         are_sound_horizons(state.range_horizons()) && wire::Step_IsValid(state.step()) &&
         state.has_target() == (state.step() >= wire::ERASE && state.step() <= wire::SWITCH) &&
         std::ranges::all_of(std::array{state.repaired_before(), state.round().started_at(),
                                        state.whole_round().started_at()},
                             model::is_sound_time);
}

bool is_sound(const wire::Ping& ping) {
  return is_sound_timestamp(ping.time());
}

bool is_sound(const wire::Read& read) {
  const auto has_sound_slices = [](const wire::Narrowing& column) {
    return column.slice_ends_size() % 2 == 0 &&
           std::ranges::adjacent_find(column.slice_ends(), std::greater_equal()) == column.slice_ends().end();
  };
  const auto& token_ends = read.nearest().token_ends();
  return token_ends.size() % 2 == 0 && std::ranges::is_sorted(token_ends) &&
         model::is_sound_time(read.now()) && std::ranges::is_sorted(read.slice_ends()) &&
         std::ranges::all_of(read.narrowed(), has_sound_slices);
}

bool is_sound(const wire::Scope& scope) {
  return scope.lower().size() >= replica::kTokenPrefixSize && scope.expired() >= replica::Horizons().expired;
}

bool is_sound(const wire::Traces& traces) {
  return std::ranges::all_of(traces.traces(), [](const wire::Trace& trace) {
    const std::size_t address_size = trace.client_address().size();
    return trace.id().size() == types::kUuidSize && is_sound_timestamp(trace.started_at()) &&
           (address_size == 0 || address_size == 4 || address_size == 16);
  });
}

bool is_sound(const wire::Vote& vote) {
  return is_sound(vote.state());
}

}  // namespace sibila::cluster
