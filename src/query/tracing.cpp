#include "query/tracing.h"

#include "types/uuid.h"

namespace sibila::query {

Completion<protocol::Reply> traced(Completion<protocol::Reply> done, std::string request,
                                   std::map<std::string, std::string> parameters, const Client& client,
                                   const Environment& environment) {
  const Timestamp start = environment.clock.next_instant();
  Trace begun{.id = types::make_timeuuid(start, environment.random.next()),
              .client_address = client.address,
              .request = std::move(request),
              .parameters = std::move(parameters),
              .started_at = start,
              .events = {{"Received the request", {}}}};
  return [&environment, trace = std::move(begun),
          answer = std::move(done)](Result<protocol::Reply> reply) mutable {
    if (reply) {
      trace.duration =
          std::chrono::microseconds(std::max<Timestamp>(environment.clock.now() - trace.started_at, 1));
      const auto* rows = std::get_if<protocol::Rows>(&reply->result);
      trace.events.push_back(
          {rows == nullptr ? "Done" : fmt::format("Returned {} rows", rows->count), trace.duration});
      reply->trace_id = trace.id;
      environment.traces.record(std::move(trace));
    }
    answer(std::move(reply));
  };
}

}  // namespace sibila::query
