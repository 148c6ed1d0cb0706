#include <algorithm>
#include <array>

#include "cluster/control/feature_level.h"
#include "cluster/control/held_ranges.h"
#include "cluster/control/transitions.h"
#include "node/system/tables.h"
#include "node/topology.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

using cluster::Member;

Bytes as_bigint(std::uint64_t number) {
  return big_endian(number);
}

ComputedRows node_rows(SystemState& state) {
  constexpr std::array kStatuses{"joining", "normal", "leaving", "left", "being removed"};
  const cluster::StatusPtr status = state.router.status();
  const cluster::Layout& layout = status->view->for_reads();
  ring::Factors one_copy;
  for (const Member* member : layout.members()) one_copy[member->data_centre()] = 1;
  const std::vector<double> shares = layout.placement().shares(one_copy);
  const std::set<Bytes> concerned =
      status->view->target ? cluster::concerned_by_movement(*status->view) : std::set<Bytes>();
  ComputedRows rows;
  for (const Member& member : status->view->state.members()) {
    if (member.status() == Member::LEFT) continue;
    const auto site =
        static_cast<std::size_t>(std::ranges::find(layout.members(), &member) - layout.members().begin());
    ComputedRow& row = rows.emplace_back(
        ComputedRow{{"endpoint", status->endpoint_of(member)},
                    {"host_id", member.id()},
                    {"data_center", member.data_centre()},
                    {"rack", member.rack()},
                    {"status", kStatuses.at(member.status())},
                    {"is_up", types::encode_boolean(status->is_up(member))},
                    {"is_needed_by_move", types::encode_boolean(concerned.contains(member.id()))},
                    {"share", types::encode_double(site < shares.size() ? shares[site] : 0.0)}});
    const auto peer = status->peers.find(member.id());
    if (peer == status->peers.end()) continue;
    const cluster::wire::Ping& ping = peer->second.last_ping;
    row.insert({{"live_bytes", as_bigint(ping.live_bytes())},
                {"dead_bytes", as_bigint(ping.dead_bytes())},
                {"hint_bytes", as_bigint(ping.hint_bytes())},
                {"step_percent", big_endian(ping.step_percent())},
                {"highest_feature_level", big_endian(ping.highest_feature_level())},
                {"step_bytes", as_bigint(ping.step_bytes())}});
    if (ping.has_step_seconds_left()) row["step_seconds_left"] = as_bigint(ping.step_seconds_left());
  }
  return rows;
}

ComputedRows cluster_rows(SystemState& system) {
  constexpr std::array kSteps{"idle", "erase", "stream", "switch", "settle", "flush", "repair"};
  const cluster::ViewPtr view = system.router.status()->view;
  const cluster::wire::State& state = view->state;
  ComputedRow row{{"name", state.name()},
                  {"epoch", as_bigint(state.epoch())},
                  {"feature_level", big_endian(cluster::feature_level_of(state))},
                  {"step", kSteps.at(state.step())},
                  {"wants_repair", types::encode_boolean(state.wants_repair())},
                  {"repair_round", as_bigint(state.round().number())},
                  {"is_round_partial", types::encode_boolean(cluster::is_partial(state.round()))},
                  {"held_ranges", as_bigint(cluster::count_held_ranges(state.layout()))}};
  if (state.has_whole_round()) row["last_whole_repair"] = big_endian(state.whole_round().started_at() * 1000);
  return {row};
}

ComputedRows range_rows(SystemState& state) {
  const cluster::ViewPtr view = state.router.status()->view;
  ComputedRows rows;
  for (const cluster::wire::Replication& replication : view->state.layout().keyspaces()) {
    for (const auto& [token, endpoints] : owners_of(*view, replication.keyspace()))
      rows.push_back({{"keyspace_name", replication.keyspace()},
                      {"last_token", big_endian(token)},
                      {"replicas", types::pack_list(endpoints)}});
  }
  return rows;
}

}  // namespace

std::vector<VirtualTable> cluster_tables() {
  return {
      {.keyspace = "system",
       .name = "nodes",
       .definition = R"(
         (endpoint text, host_id uuid, data_center text, rack text, status text, is_up boolean,
         share double, live_bytes bigint, dead_bytes bigint, hint_bytes bigint, step_percent int,
         step_bytes bigint, step_seconds_left bigint, highest_feature_level int, is_needed_by_move boolean,
         PRIMARY KEY (endpoint, host_id))
         WITH comment = 'the members of the cluster, as this node sees them')",
       .read = at_once(node_rows)},
      {.keyspace = "system",
       .name = "cluster",
       .definition = R"(
         (name text PRIMARY KEY, epoch bigint, step text, wants_repair boolean, repair_round bigint,
         is_round_partial boolean, last_whole_repair timestamp, feature_level int, held_ranges bigint)
         WITH comment = 'what the cluster is doing')",
       .read = at_once(cluster_rows)},
      {.keyspace = "system",
       .name = "ranges",
       .definition = R"(
         (keyspace_name text, last_token bigint, replicas frozen<list<text>>,
         PRIMARY KEY (keyspace_name, last_token))
         WITH comment = 'the replicas of the tokens up to each one of the ring')",
       .read = at_once(range_rows)},
  };
}

}  // namespace sibila::node
