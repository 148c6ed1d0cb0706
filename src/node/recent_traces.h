#pragma once

#include <deque>
#include <mutex>

#include "node/computed_table.h"
#include "query/environment.h"

namespace sibila::node {

/// The last thousand traces, in memory.
class RecentTraces final : public query::TraceLog {
 public:
  void record(query::Trace trace) override;

  /// Of system_traces.sessions or system_traces.events. `address` and `port` are this node's.
  std::vector<ComputedRow> rows(std::string_view table, const Bytes& address, std::uint16_t port) const;

 private:
  mutable std::mutex mutex_;
  std::deque<query::Trace> traces_;
};

}  // namespace sibila::node
