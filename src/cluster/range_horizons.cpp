#include "cluster/range_horizons.h"

#include <set>

#include "replica/keys.h"

namespace sibila::cluster {
namespace {

using Horizons = wire::RangeHorizons;

const Horizons::Keyspace& horizons_of(const Horizons& all, const std::string& keyspace) {
  const auto found = std::ranges::find(all.keyspaces(), keyspace, &Horizons::Keyspace::name);
  return found != all.keyspaces().end() ? *found : Horizons::Keyspace::default_instance();
}

/// All zeros where no such round has finished.
const Horizons::Range& horizon_at(const Horizons::Keyspace& keyspace, ring::Token token) {
  const auto found = std::ranges::lower_bound(keyspace.ranges(), token, {}, &Horizons::Range::last_token);
  return found != keyspace.ranges().end() ? *found : Horizons::Range::default_instance();
}

const Horizons::Range& horizon_of_partition(const View& view, BytesView prefix) {
  const schema::TablePtr table = view.table(replica::generation_of(prefix));
  if (!table) return Horizons::Range::default_instance();
  return horizon_at(horizons_of(view.state.range_horizons(), table->keyspace), replica::token_in(prefix));
}

/// It is the one by which the absent member will judge its entries, so no ALTER TABLE may change it.
std::optional<Seconds> grace_of(const Horizons& all, schema::Generation table) {
  const auto found = std::ranges::lower_bound(all.graces(), table, {}, &Horizons::Grace::generation);
  if (found == all.graces().end() || found->generation() != table) return std::nullopt;
  return found->seconds();
}

/// Such a member logs its batches on no second node when it is cut off.
bool is_alone_in_data_centre(const View& view, const Member& member) {
  return std::ranges::none_of(view.active(), [&](const Member* other) {
    return other != &member && other->status() == Member::NORMAL &&
           other->data_centre() == member.data_centre();
  });
}

Horizons::Keyspace advance_keyspace(const wire::State& state, const View& view, const std::string& name) {
  const Horizons::Keyspace& before = horizons_of(view.state.range_horizons(), name);
  std::set<ring::Token> ends;
  for (const model::TokenRange& range : view.ranges()) ends.insert(range.last);
  for (const Horizons::Range& range : before.ranges()) ends.insert(range.last_token());

  Horizons::Keyspace after;
  after.set_name(name);
  Horizons::Range* last = nullptr;
  for (const ring::Token end : ends) {
    Horizons::Range range = horizon_at(before, end);
    if (!includes(view.layout.replicas(name, end), state.round().absent(0))) {
      range.set_repaired_before(std::max(range.started_at(), state.whole_round().started_at()));
      range.set_round(state.round().number());
      range.set_started_at(state.round().started_at());
    }
    if (last == nullptr || last->round() != range.round() ||
        last->repaired_before() != range.repaired_before()) {
      last = after.add_ranges();
      *last = range;
    }
    last->set_last_token(end);
  }
  return after;
}

}  // namespace

void advance_range_horizons(wire::State& state, const View& view) {
  const wire::Round& round = state.round();
  if (round.has_failed() || round.absent_size() != 1 || !state.are_batches_logged_twice()) return;
  const Member* absent = view.find(round.absent(0));
  if (absent == nullptr || is_alone_in_data_centre(view, *absent)) return;

  Horizons next;
  *next.mutable_round() = round;
  next.mutable_round()->set_epoch(state.step_epoch());
  next.set_epoch_with_absent(last_epoch_with(state, absent->id()));
  for (const wire::Replication& replication : state.layout().keyspaces())
    *next.add_keyspaces() = advance_keyspace(state, view, replication.keyspace());
  for (const auto& [generation, table] : view.tables()) {
    Horizons::Grace& grace = *next.add_graces();
    grace.set_generation(generation);
    grace.set_seconds(grace_of(state.range_horizons(), generation).value_or(table->purge_grace()));
  }
  *state.mutable_range_horizons() = std::move(next);
}

std::uint64_t last_epoch_with(const wire::State& state, BytesView member) {
  const Horizons& horizons = state.range_horizons();
  const bool was_absent = includes(horizons.round().absent(), member);
  return std::max(state.whole_round().epoch(),
                  was_absent ? horizons.epoch_with_absent() : horizons.round().epoch());
}

bool waits_for_absent(const View& view, const Members& replicas) {
  return std::ranges::any_of(view.state.round().absent(),
                             [&](const Bytes& id) { return includes(replicas, id); });
}

std::uint64_t last_finished_round(const View& view, BytesView prefix) {
  const std::uint64_t whole = view.state.whole_round().number();
  return view.state.has_range_horizons() ? std::max(whole, horizon_of_partition(view, prefix).round())
                                         : whole;
}

bool must_sit_out(const View& view, BytesView self, std::uint64_t round_of_write) {
  const wire::Round& round = view.state.round();
  return round_of_write < round.number() && view.state.step() == wire::REPAIR &&
         includes(round.absent(), self);
}

bool is_left_behind(const View& view, BytesView self, std::uint64_t round_of_write) {
  return round_of_write < view.state.range_horizons().round().number() ||
         must_sit_out(view, self, round_of_write);
}

// A deletion is purged a whole grace after its range's horizon. The other half is a margin for one that was
// made beside the entry, by a node that had not yet heard of the entry's round.
bool is_obsolete(const View& view, const wire::DeferredWrite& entry, const replica::Patch& parts) {
  return entry.round() < view.state.whole_round().number() ||
         std::ranges::any_of(
             parts,
             [&](const replica::Patch::value_type& part) {
               const Horizons::Range& horizon = horizon_of_partition(view, part.first);
               const std::optional<Seconds> grace =
                   grace_of(view.state.range_horizons(), replica::generation_of(part.first));
               return grace && entry.round() < horizon.round() &&
                      entry.round_started_at() <= horizon.started_at() - *grace / 2;
             });
}

std::vector<store::RangeHorizon> range_horizons_of(const Horizons& horizons, const schema::Table& table) {
  std::vector<store::RangeHorizon> ranges;
  const std::optional<Seconds> first_grace = grace_of(horizons, table.generation);
  if (!first_grace) return ranges;
  const Seconds grace = std::max<Seconds>(*first_grace, table.purge_grace());
  for (const Horizons::Range& range : horizons_of(horizons, table.keyspace).ranges())
    ranges.push_back({range.last_token(), range.repaired_before() - grace});
  return ranges;
}

}  // namespace sibila::cluster
