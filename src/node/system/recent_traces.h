#pragma once

#include <deque>
#include <mutex>

#include "cluster/view.h"
#include "query/environment.h"

namespace sibila::node {

/// The latest traces of the requests that this node has coordinated, in memory.
class RecentTraces final : public query::TraceLog {
 public:
  void record(query::Trace trace) override;

  cluster::wire::Traces find(const cluster::wire::TraceIds& wanted) const;

 private:
  mutable std::mutex mutex_;
  std::deque<cluster::wire::Trace> traces_;
  std::size_t bytes_ = 0;
};

}  // namespace sibila::node
