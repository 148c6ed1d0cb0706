#pragma once

#include "disk/memory_file_system.h"
#include "fuzz/targets/manual_loop.h"
#include "fuzz/targets/target.h"
#include "node/node_backend.h"
#include "protocol/requests.h"
#include "query/engine.h"
#include "views/keeper.h"

namespace sibila::fuzz {

/// A node in memory with no threads, a clock of its own and seeded randomness, so that an input replays.
/// Its client is in the empty keyspace `ks`.
class Database {
 public:
  Database();

  /// Checks that the reply, or the refusal, is one that a client can read, and is no server error.
  Result<protocol::Reply> run(const protocol::Request& request, bool is_traced = false);
  /// Every statement must succeed.
  void run_script(std::string_view script);
  /// Builds indexes, and rewrites every table.
  void maintain();
  /// Checks that the store opens again, and that another node would take all that it holds.
  void check_stored();

  query::Client client{.keyspace = "ks", .identity = {query::Identity::Kind::kOwner}};
  ManualClock clock{1'800'000'000 * kMicrosPerSecond};

 private:
  Random random_{1};
  cluster::Settings settings_;
  node::Router router_{settings_, false};
  node::SystemState system_{router_, clock};
  node::NodeBackend backend_{system_};
  disk::MemoryFileSystem disk_;
  std::unique_ptr<store::Store> store_;
  ManualLoop loop_;
  /// It neither sweeps nor builds in the background.
  std::unique_ptr<views::Keeper> keeper_;
  std::unique_ptr<replica::Replica> replica_;
  std::unique_ptr<query::Engine> engine_;
};

/// Such a statement may be prepared, but is not to be run.
bool has_password(std::string_view statement);

/// Tables `t` and `n` (of counters), with every way to store, index and delete.
extern const std::string_view kSampleTables;

}  // namespace sibila::fuzz
