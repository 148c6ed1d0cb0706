#pragma once

#include "disk/memory_file_system.h"
#include "library/connect.h"
#include "unit/support/support.h"

namespace sibila {

/// A node with the keyspace `ks`, files in memory that outlive its restarts, and a clock that the test moves.
class Database {
 public:
  explicit Database(std::optional<store::Limits> limits = std::nullopt) : limits_(limits) {
    restart();
    run("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy'}");
  }

  void restart() {
    session_.reset();
    node_.reset();
    node_ = must(
        node::Node::open({.sync = replica::SyncMode::kPeriodic, .disk = &disk_, .limits = limits_}, clock));
    session_.emplace(must(library::connect(node_)));
  }

  void catch_up() { must(node_->replica().catch_up()); }
  void compact() { must(node_->replica().compact()); }

  Rows run(const std::string& cql) { return must(session_->execute(cql)); }
  Session& session() { return *session_; }
  node::Node& node() { return *node_; }

  ManualClock clock{system_clock().now()};

 private:
  const std::optional<store::Limits> limits_;
  disk::MemoryFileSystem disk_;
  std::shared_ptr<node::Node> node_;
  std::optional<Session> session_;
};

}  // namespace sibila
