#include <algorithm>

#include "node/events.h"
#include "node/system/tables.h"
#include "protocol/encode_response.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

/// The release whose answers are given. Drivers choose their queries by it.
constexpr std::string_view kCassandraRelease = "5.0.9";

/// It has the columns of local, peers and peers_v2 together.
ComputedRow driver_row(const cluster::Status& status, const cluster::Member& member, bool is_self) {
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
bool has_lost_its_address(const cluster::Status& status, const cluster::Member& member) {
  return !status.is_up(member) &&
         std::ranges::any_of(status.view->active(), [&](const cluster::Member* other) {
           return status.is_up(*other) && status.endpoint_of(*other) == status.endpoint_of(member);
         });
}

ComputedRows local_rows(SystemState& state) {
  const cluster::StatusPtr status = state.router.status();
  ComputedRow row = driver_row(*status, *status->view->find(state.router.replica().identity().host_id), true);
  row.insert({{"key", "local"},
              {"bootstrapped", "COMPLETED"},
              {"cluster_name", status->view->state.name()},
              {"cql_version", Bytes(protocol::kCqlVersion)},
              {"gossip_generation", types::encode_int(static_cast<std::int32_t>(state.started_at))},
              {"native_protocol_version", std::to_string(protocol::kMaxVersion)},
              {"partitioner", "org.apache.cassandra.dht.Murmur3Partitioner"}});
  return {row};
}

ComputedRows peer_rows(SystemState& state) {
  const cluster::StatusPtr status = state.router.status();
  const Bytes& self = state.router.replica().identity().host_id;
  ComputedRows rows;
  for (const cluster::Member* member : status->view->voters()) {
    if (member->id() != self && !has_lost_its_address(*status, *member))
      rows.push_back(driver_row(*status, *member, false));
  }
  return rows;
}

ComputedRows engine_rows(SystemState& /*state*/) {
  return {ComputedRow{{"name", "Sibila"}, {"version", SIBILA_VERSION}}};
}

}  // namespace

std::vector<VirtualTable> driver_tables() {
  return {
      {.keyspace = "system",
       .name = "local",
       .definition = R"(
         (key text PRIMARY KEY, bootstrapped text, broadcast_address inet, broadcast_port int,
         cluster_name text, cql_version text, data_center text, gossip_generation int, host_id uuid,
         listen_address inet, listen_port int, native_protocol_version text, partitioner text, rack text,
         release_version text, rpc_address inet, rpc_port int, schema_version uuid, tokens set<text>,
         truncated_at map<uuid, blob>))",
       .audience = Audience::kEveryone,
       .read = at_once(local_rows)},
      {.keyspace = "system",
       .name = "peers",
       .definition = R"(
         (peer inet PRIMARY KEY, data_center text, host_id uuid, preferred_ip inet, rack text,
         release_version text, rpc_address inet, schema_version uuid, tokens set<text>))",
       .audience = Audience::kEveryone,
       .read = at_once(peer_rows)},
      {.keyspace = "system",
       .name = "peers_v2",
       .definition = R"(
         (peer inet, peer_port int, data_center text, host_id uuid, native_address inet, native_port int,
         preferred_ip inet, preferred_port int, rack text, release_version text, schema_version uuid,
         tokens set<text>, PRIMARY KEY (peer, peer_port)))",
       .audience = Audience::kEveryone,
       .read = at_once(peer_rows)},
      {.keyspace = "system",
       .name = "engine",
       .definition = R"(
         (name text PRIMARY KEY, version text)
         WITH comment = 'the product that answers; Apache Cassandra has no such table')",
       .audience = Audience::kEveryone,
       .read = at_once(engine_rows)},
  };
}

}  // namespace sibila::node
