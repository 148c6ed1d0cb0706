#include "node/trace_rows.h"

#include "net/endpoint.h"
#include "node/computed_table.h"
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

ComputedRow session_row(const cluster::wire::Trace& trace, const Bytes& address, const Bytes& port) {
  std::map<std::string, std::string> parameters;
  for (const auto& parameter : trace.parameters()) parameters[parameter.name()] = parameter.value();
  return {{"session_id", trace.id()},
          {"client", trace.client_address().empty() ? address : trace.client_address()},
          {"command", "QUERY"},
          {"coordinator", address},
          {"coordinator_port", port},
          {"duration", types::encode_int(trace.duration())},
          {"request", trace.request()},
          {"started_at", types::encode_bigint(trace.started_at() / 1000)},
          {"parameters", text_map(parameters)}};
}

void serve_trace_rows(const cluster::wire::Traces& traces, const model::Read& read, model::RowSink& sink) {
  std::vector<ComputedRow> rows;
  for (const cluster::wire::Trace& trace : traces.traces()) {
    const net::Endpoint coordinator = net::parse_endpoint(trace.coordinator(), 0).value_or(net::Endpoint());
    const Bytes address = net::parse_address(coordinator.host).value_or(Bytes());
    const Bytes port = types::encode_int(coordinator.port);
    if (read.table->name == "sessions") {
      rows.push_back(session_row(trace, address, port));
      continue;
    }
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
  serve_rows(read, rows, sink);
}

}  // namespace

void read_own_traces(const RecentTraces& traces, const std::string& endpoint, const model::Read& read,
                     model::RowSink& sink) {
  cluster::wire::Traces found = traces.find(traces_wanted_by(read));
  for (cluster::wire::Trace& trace : *found.mutable_traces()) trace.set_coordinator(endpoint);
  serve_trace_rows(found, read, sink);
}

void read_cluster_traces(cluster::Cluster& cluster, const model::Read& read, model::RowSink& sink,
                         Completion<> done) {
  cluster.find_traces(traces_wanted_by(read),
                      [&read, &sink, answer = std::move(done)](Result<cluster::wire::Traces> found) mutable {
                        if (!found) return answer(Failure(std::move(found).error()));
                        serve_trace_rows(*found, read, sink);
                        answer({});
                      });
}

}  // namespace sibila::node
