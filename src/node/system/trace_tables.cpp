#include "net/endpoint.h"
#include "node/system/tables.h"
#include "types/scalar.h"
#include "types/uuid.h"

namespace sibila::node {
namespace {

cluster::wire::TraceIds traces_wanted_by(const model::Read& read) {
  cluster::wire::TraceIds wanted;
  if (const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions)) {
    wanted.mutable_ids()->Add(keys->begin(), keys->end());
  } else {
    wanted.set_wants_all(true);
  }
  return wanted;
}

/// As an inet and an int.
std::pair<Bytes, Bytes> coordinator_of(const cluster::wire::Trace& trace) {
  const net::Endpoint coordinator = net::parse_endpoint(trace.coordinator(), 0).value_or(net::Endpoint());
  return {net::parse_address(coordinator.host).value_or(Bytes()), types::encode_int(coordinator.port)};
}

void add_session(ComputedRows& rows, const cluster::wire::Trace& trace) {
  const auto [address, port] = coordinator_of(trace);
  std::map<std::string, std::string> parameters;
  for (const auto& parameter : trace.parameters()) parameters[parameter.name()] = parameter.value();
  rows.push_back({{"session_id", trace.id()},
                  {"client", trace.client_address().empty() ? address : trace.client_address()},
                  {"command", "QUERY"},
                  {"coordinator", address},
                  {"coordinator_port", port},
                  {"duration", types::encode_int(trace.duration())},
                  {"request", trace.request()},
                  {"started_at", types::encode_bigint(trace.started_at() / 1000)},
                  {"parameters", text_map(parameters)}});
}

void add_events(ComputedRows& rows, const cluster::wire::Trace& trace) {
  const auto [address, port] = coordinator_of(trace);
  for (const auto& event : trace.events()) {
    rows.push_back({{"session_id", trace.id()},
                    {"event_id", types::make_timeuuid(trace.started_at() + event.elapsed(), 0)},
                    {"activity", event.activity()},
                    {"source", address},
                    {"source_elapsed", types::encode_int(event.elapsed())},
                    {"source_port", port},
                    {"thread", "loop"}});
  }
}

/// Of the whole cluster, if the node is in one.
void find_traces(SystemState& state, cluster::wire::TraceIds wanted, Completion<cluster::wire::Traces> done) {
  if (!state.router.is_alone()) return state.router.cluster().find_traces(std::move(wanted), std::move(done));
  cluster::wire::Traces found = state.traces.find(wanted);
  for (cluster::wire::Trace& trace : *found.mutable_traces()) trace.set_coordinator(state.router.endpoint());
  done(std::move(found));
}

VirtualTable::Reader for_each_trace(void (*add_rows)(ComputedRows&, const cluster::wire::Trace&)) {
  return [add_rows](SystemState& state, const model::Read& read, Completion<ComputedRows> done) {
    find_traces(state, traces_wanted_by(read),
                [add_rows, answer = std::move(done)](Result<cluster::wire::Traces> found) mutable {
                  if (!found) return answer(Failure(std::move(found).error()));
                  ComputedRows rows;
                  for (const cluster::wire::Trace& trace : found->traces()) add_rows(rows, trace);
                  answer(std::move(rows));
                });
  };
}

}  // namespace

std::vector<VirtualTable> trace_tables() {
  return {
      {.keyspace = "system_traces",
       .name = "sessions",
       .definition = R"(
         (session_id uuid PRIMARY KEY, client inet, command text, coordinator inet, coordinator_port int,
         duration int, request text, started_at timestamp, parameters map<text, text>))",
       .audience = Audience::kEveryone,
       .read = for_each_trace(add_session)},
      {.keyspace = "system_traces",
       .name = "events",
       .definition = R"(
         (session_id uuid, event_id timeuuid, activity text, source inet, source_elapsed int,
         source_port int, thread text, PRIMARY KEY (session_id, event_id)))",
       .audience = Audience::kEveryone,
       .read = for_each_trace(add_events)},
  };
}

}  // namespace sibila::node
