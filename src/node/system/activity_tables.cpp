// What clients are doing on this node, in Cassandra's columns.

#include "net/endpoint.h"
#include "node/system/tables.h"
#include "query/meter.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

ComputedRow row_of_client(const ClientInfo& info) {
  const query::Client& client = info.client;
  ComputedRow row{{"address", client.address},
                  {"port", types::encode_int(info.port)},
                  {"client_options", text_map(info.options)},
                  {"connection_stage", Bytes(info.stage)},
                  {"hostname", net::format_address(client.address)},
                  {"protocol_version", types::encode_int(client.protocol_version)},
                  {"request_count", types::encode_bigint(info.requests)},
                  {"ssl_enabled", types::encode_boolean(info.has_tls)},
                  {"username", client.identity.role.empty() ? "anonymous" : client.identity.role}};
  if (!client.keyspace.empty()) row["keyspace_name"] = client.keyspace;
  for (const auto& [column, option] :
       {std::pair{"driver_name", "DRIVER_NAME"}, {"driver_version", "DRIVER_VERSION"}}) {
    if (const auto given = info.options.find(option); given != info.options.end())
      row[column] = given->second;
  }
  return row;
}

void read_clients(SystemState& state, const model::Read&, Completion<ComputedRows> done) {
  state.list_clients([answer = std::move(done)](Result<std::vector<ClientInfo>> clients) mutable {
    if (!clients) return answer(Failure(std::move(clients).error()));
    ComputedRows rows;
    std::ranges::transform(*clients, std::back_inserter(rows), row_of_client);
    answer(std::move(rows));
  });
}

/// A statement has no thread of its own here, so they are numbered, from the oldest.
ComputedRows running_query_rows(SystemState& state) {
  std::vector<query::Meter::Running> running = state.meter->running();
  std::ranges::sort(running, std::greater(), &query::Meter::Running::elapsed);
  ComputedRows rows;
  for (const auto& [shape, elapsed] : running) {
    rows.push_back({{"thread_id", fmt::format("request-{}", rows.size() + 1)},
                    {"queued_micros", types::encode_bigint(0)},
                    {"running_micros", types::encode_bigint(elapsed.count())},
                    {"task", shape}});
  }
  return rows;
}

ComputedRows setting_rows(SystemState& state) {
  ComputedRows rows;
  for (const auto& [name, value] : state.settings) {
    ComputedRow& row = rows.emplace_back(ComputedRow{{"name", name}});
    if (!value.empty()) row["value"] = value;
  }
  return rows;
}

/// `access` is a place in Meter::kAccesses.
VirtualTable latency_table(std::string_view name, std::size_t access) {
  const auto make_rows = [access](SystemState& state) {
    const auto millis = [](std::chrono::duration<double, std::milli> time) {
      return types::encode_double(time.count());
    };
    ComputedRows rows;
    for (const schema::TablePtr& table : stored_tables(*state.router.schema())) {
      if (table->is_ledger()) continue;
      const query::RecentLatency latency = state.meter->latencies(*table)[access];
      rows.push_back(
          {{"keyspace_name", table->keyspace},
           {"table_name", table->name},
           {"count", types::encode_bigint(static_cast<std::int64_t>(latency.count))},
           {"max_ms", millis(latency.longest())},
           {"p50th_ms", millis(latency.quantile(0.5))},
           {"p99th_ms", millis(latency.quantile(0.99))},
           {"per_second", types::encode_double(latency.per_second(std::chrono::steady_clock::now()))}});
    }
    return rows;
  };
  return {.keyspace = "system_views",
          .name = name,
          .definition = R"(
            (keyspace_name text, table_name text, count bigint, max_ms double, p50th_ms double, p99th_ms double,
            per_second double, PRIMARY KEY ((keyspace_name, table_name)))
            WITH comment = 'the count is since the start, and the rest is of the last minute or two')",
          .read = at_once(make_rows)};
}

}  // namespace

std::vector<VirtualTable> activity_tables() {
  return {
      {.keyspace = "system_views",
       .name = "clients",
       .definition = R"(
         (address inet, port int, client_options frozen<map<text, text>>, connection_stage text, driver_name text,
         driver_version text, hostname text, keyspace_name text, protocol_version int, request_count bigint,
         ssl_cipher_suite text, ssl_enabled boolean, ssl_protocol text, username text, PRIMARY KEY (address, port))
         WITH comment = 'the clients that are connected to this node')",
       .read = read_clients},
      {.keyspace = "system_views",
       .name = "queries",
       .definition = R"(
         (thread_id text PRIMARY KEY, queued_micros bigint, running_micros bigint, task text)
         WITH comment = 'the statements that this node is running, without their values')",
       .read = at_once(running_query_rows)},
      {.keyspace = "system_views",
       .name = "settings",
       .definition = "(name text PRIMARY KEY, value text) WITH comment = 'the options of sibila serve'",
       .read = at_once(setting_rows)},
      latency_table("coordinator_read_latency", 0),
      latency_table("coordinator_scan_latency", 1),
      latency_table("coordinator_write_latency", 2),
  };
}

}  // namespace sibila::node
