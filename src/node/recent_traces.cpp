#include "node/recent_traces.h"

#include "types/scalar.h"
#include "types/uuid.h"

namespace sibila::node {

void RecentTraces::record(query::Trace trace) {
  constexpr std::size_t kKeptTraces = 1000;
  const std::lock_guard lock(mutex_);
  traces_.push_back(std::move(trace));
  if (traces_.size() > kKeptTraces) traces_.pop_front();
}

std::vector<ComputedRow> RecentTraces::rows(std::string_view table, const Bytes& address,
                                            std::uint16_t port) const {
  const auto microseconds = [](std::chrono::microseconds span) {
    return types::encode_int(static_cast<std::int32_t>(span.count()));
  };
  const std::lock_guard lock(mutex_);
  std::vector<ComputedRow> all;
  for (const query::Trace& trace : traces_) {
    if (table == "sessions") {
      all.push_back({{"session_id", trace.id},
                     {"client", trace.client_address.empty() ? address : trace.client_address},
                     {"command", "QUERY"},
                     {"coordinator", address},
                     {"coordinator_port", types::encode_int(port)},
                     {"duration", microseconds(trace.duration)},
                     {"request", trace.request},
                     {"started_at", types::encode_bigint(trace.started_at / 1000)},
                     {"parameters", text_map(trace.parameters)}});
      continue;
    }
    for (const auto& [activity, elapsed] : trace.events) {
      all.push_back({{"session_id", trace.id},
                     {"event_id", types::make_timeuuid(trace.started_at + elapsed.count(), 0)},
                     {"activity", activity},
                     {"source", address},
                     {"source_elapsed", microseconds(elapsed)},
                     {"source_port", types::encode_int(port)},
                     {"thread", "loop"}});
    }
  }
  return all;
}

}  // namespace sibila::node
