#pragma once

#include <memory>

#include "node/local_backend.h"
#include "query/engine.h"

namespace sibila::node {

/// A whole database, without a network: storage, the replica and the engine, wired together.
class Node {
 public:
  /// `clock` must outlive the node.
  static Result<std::unique_ptr<Node>> open(Settings settings, Clock& clock = system_clock());
  /// Requires that every request has completed.
  ~Node();

  query::Engine& engine() { return *engine_; }
  replica::Replica& replica() { return *replica_; }
  storage::Storage& storage() { return *storage_; }

 private:
  Node(Settings settings, Clock& clock);

  Settings settings_;
  RecentTraces traces_;
  LocalBackend backend_;
  std::unique_ptr<storage::Storage> storage_;
  std::unique_ptr<replica::Replica> replica_;
  std::unique_ptr<query::Engine> engine_;
};

}  // namespace sibila::node
