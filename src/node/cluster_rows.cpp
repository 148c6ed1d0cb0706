#include "node/cluster_rows.h"

#include <algorithm>

#include "node/events.h"
#include "protocol/encode_response.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

using cluster::Member;
using cluster::Status;

/// The release whose answers are given. Drivers choose their queries by it.
constexpr std::string_view kCassandraRelease = "5.0.9";

Bytes as_bigint(std::uint64_t number) {
  return big_endian(number);
}

Bytes as_boolean(bool value) {
  return {static_cast<char>(value)};
}

/// It has the columns of local, peers and peers_v2 together.
ComputedRow driver_row(const Status& status, const Member& member, bool is_self) {
  const cluster::View& view = *status.view;
  std::vector<Bytes> tokens;
  for (const ring::Token token : member.tokens()) tokens.push_back(std::to_string(token));
  std::ranges::sort(tokens);
  const auto peer = status.peers.find(member.id());
  // The Java driver drops a peer without a version from its ring, and some drivers wait for every version to
  // agree. A node that is down has the current schema before it serves again, so it shows that one.
  const bool lags = !is_self && status.is_up(member) && peer->second.epoch < view.state.schema_epoch();
  ComputedRow row{{"data_center", member.data_centre()},
                  {"host_id", member.id()},
                  {"rack", member.rack()},
                  {"release_version", Bytes(kCassandraRelease)},
                  {"schema_version", lags ? member.id() : view.schema->version},
                  {"tokens", types::pack_list(tokens)}};
  const auto [address, port] = address_of(status.endpoint_of(member));
  for (const char* column : {"peer", "broadcast_address", "listen_address", "rpc_address", "native_address"})
    row[column] = address;
  for (const char* column : {"peer_port", "broadcast_port", "listen_port", "rpc_port", "native_port"})
    row[column] = types::encode_int(port);
  return row;
}

/// Whether it is down, and another member has moved to its address. Drivers know nodes by their addresses.
bool has_lost_its_address(const Status& status, const Member& member) {
  return !status.is_up(member) && std::ranges::any_of(status.view->active(), [&](const Member* other) {
    return status.is_up(*other) && status.endpoint_of(*other) == status.endpoint_of(member);
  });
}

ComputedRow local_row(const Status& status, const Member& self, Seconds started_at) {
  ComputedRow row = driver_row(status, self, true);
  row.insert({{"key", "local"},
              {"bootstrapped", "COMPLETED"},
              {"cluster_name", status.view->state.name()},
              {"cql_version", Bytes(protocol::kCqlVersion)},
              {"gossip_generation", types::encode_int(static_cast<std::int32_t>(started_at))},
              {"native_protocol_version", std::to_string(protocol::kMaxVersion)},
              {"partitioner", "org.apache.cassandra.dht.Murmur3Partitioner"}});
  return row;
}

std::vector<ComputedRow> node_rows(const Status& status) {
  constexpr std::array kStatuses{"joining", "normal", "leaving", "left", "being removed"};
  const cluster::Layout& layout = status.view->for_reads();
  ring::Factors one_copy;
  for (const Member* member : layout.members()) one_copy[member->data_centre()] = 1;
  const std::vector<double> shares = layout.placement().shares(one_copy);
  std::vector<ComputedRow> rows;
  for (const Member& member : status.view->state.members()) {
    if (member.status() == Member::LEFT) continue;
    const auto site =
        static_cast<std::size_t>(std::ranges::find(layout.members(), &member) - layout.members().begin());
    ComputedRow& row = rows.emplace_back(ComputedRow{
        {"endpoint", status.endpoint_of(member)},
        {"host_id", member.id()},
        {"data_center", member.data_centre()},
        {"rack", member.rack()},
        {"status", kStatuses.at(member.status())},
        {"is_up", as_boolean(status.is_up(member))},
        {"share", as_bigint(std::bit_cast<std::uint64_t>(site < shares.size() ? shares[site] : 0.0))}});
    const auto peer = status.peers.find(member.id());
    if (peer == status.peers.end()) continue;
    const cluster::wire::Ping& ping = peer->second.last_ping;
    row.insert({{"live_bytes", as_bigint(ping.live_bytes())},
                {"dead_bytes", as_bigint(ping.dead_bytes())},
                {"hint_bytes", as_bigint(ping.hint_bytes())},
                {"step_percent", big_endian(ping.step_percent())}});
  }
  return rows;
}

ComputedRow cluster_row(const cluster::wire::State& state) {
  constexpr std::array kSteps{"idle", "erase", "stream", "switch", "settle", "flush", "repair"};
  ComputedRow row{{"name", state.name()},
                  {"epoch", as_bigint(state.epoch())},
                  {"step", kSteps.at(state.step())},
                  {"wants_repair", as_boolean(state.wants_repair())},
                  {"repair_round", as_bigint(state.round().number())},
                  {"is_round_partial", as_boolean(state.round().is_partial())}};
  if (state.has_whole_round()) row["last_whole_repair"] = big_endian(state.whole_round().started_at() * 1000);
  return row;
}

}  // namespace

std::map<ring::Token, std::vector<std::string>> owners_of(const cluster::View& view,
                                                          std::string_view keyspace) {
  std::map<ring::Token, std::vector<std::string>> owners;
  for (const auto& [token, site] : view.for_reads().placement().ring()) {
    std::vector<std::string>& endpoints = owners[token];
    endpoints.clear();
    for (const Member* replica : view.for_reads().replicas(keyspace, token))
      endpoints.push_back(replica->endpoint());
  }
  return owners;
}

std::vector<ComputedRow> cluster_rows(std::string_view table, const Status& status, BytesView self,
                                      Seconds started_at) {
  const cluster::View& view = *status.view;
  if (table == "local") return {local_row(status, *view.find(self), started_at)};
  if (table == "nodes") return node_rows(status);
  if (table == "cluster") return {cluster_row(view.state)};
  std::vector<ComputedRow> rows;
  for (const Member* member : view.voters()) {
    if (table.starts_with("peers") && member->id() != self && !has_lost_its_address(status, *member))
      rows.push_back(driver_row(status, *member, false));
  }
  if (table != "ranges") return rows;
  for (const cluster::wire::Replication& replication : view.state.layout().keyspaces()) {
    for (const auto& [token, endpoints] : owners_of(view, replication.keyspace()))
      rows.push_back({{"keyspace_name", replication.keyspace()},
                      {"last_token", big_endian(token)},
                      {"replicas", types::pack_list(endpoints)}});
  }
  return rows;
}

}  // namespace sibila::node
