#pragma once

#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"
#include "cluster/scheduler.h"

namespace sibila::cluster {

/// A node's loops are numbered from 0. The first is its control, and the others carry its clients' requests.
inline constexpr std::size_t kControl = 0;

/// Names the connection by which a request came, to the Host that has it.
using LinkId = std::uint64_t;

/// The world around one of a node's loops: a thread and TCP, or the simulator.
class Host : public Scheduler {
 public:
  /// The message may be lost, delayed, overtaken or repeated. Control's goes to the other node's control.
  /// Any other goes to a loop of that node's choice, and so does each repetition of it.
  virtual void send(const std::string& endpoint, BytesView message) = 0;
  /// Likewise, but to the very loop of the node at `endpoint` whose request came by `link`.
  virtual void reply(LinkId link, const std::string& endpoint, BytesView message) = 0;
  /// Nothing has come from there for a while. After a cut link, a new connection is quicker than TCP's
  /// retries.
  virtual void reconnect(const std::string& endpoint) = 0;
  /// The endpoints that HOST:PORT stands for now, at least one. Without names, that is itself.
  virtual void resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) {
    done(std::vector{endpoint});
  }
};

}  // namespace sibila::cluster
