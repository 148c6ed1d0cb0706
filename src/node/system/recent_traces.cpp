#include "node/system/recent_traces.h"

#include <algorithm>
#include <set>

namespace sibila::node {
namespace {

constexpr std::size_t kMostTraces = 1000;
/// All of them fit in one message to another node, with the least --memory too.
constexpr std::size_t kMostTraceBytes = 2 << 20;

/// The columns of system_traces are ints, which end at 35 minutes.
std::int32_t as_int_column(std::chrono::microseconds span) {
  return static_cast<std::int32_t>(std::min<std::int64_t>(span.count(), INT32_MAX));
}

cluster::wire::Trace to_message(const query::Trace& trace) {
  cluster::wire::Trace message;
  message.set_id(trace.id);
  message.set_client_address(trace.client_address);
  message.set_request(trace.request);
  for (const auto& [name, value] : trace.parameters) {
    cluster::wire::Trace::Parameter& parameter = *message.add_parameters();
    parameter.set_name(name);
    parameter.set_value(value);
  }
  message.set_started_at(trace.started_at);
  message.set_duration(as_int_column(trace.duration));
  for (const auto& [activity, elapsed] : trace.events) {
    cluster::wire::Trace::Event& event = *message.add_events();
    event.set_activity(activity);
    event.set_elapsed(as_int_column(elapsed));
  }
  return message;
}

}  // namespace

void RecentTraces::record(query::Trace trace) {
  cluster::wire::Trace message = to_message(trace);
  const std::lock_guard lock(mutex_);
  bytes_ += traces_.emplace_back(std::move(message)).ByteSizeLong();
  while (traces_.size() > kMostTraces || bytes_ > kMostTraceBytes) {
    bytes_ -= traces_.front().ByteSizeLong();
    traces_.pop_front();
  }
}

cluster::wire::Traces RecentTraces::find(const cluster::wire::TraceIds& wanted) const {
  const std::set<BytesView> ids(wanted.ids().begin(), wanted.ids().end());
  cluster::wire::Traces found;
  const std::lock_guard lock(mutex_);
  for (const cluster::wire::Trace& trace : traces_) {
    if (wanted.wants_all() || ids.contains(trace.id())) *found.add_traces() = trace;
  }
  return found;
}

}  // namespace sibila::node
