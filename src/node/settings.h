#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/budget.h"
#include "cluster/settings.h"
#include "disk/file_system.h"
#include "net/event_loop.h"
#include "net/tls.h"
#include "query/write/batch_limits.h"
#include "replica/writer.h"
#include "store/options.h"

namespace sibila::node {

struct Settings {
  /// Without one, the data is in memory and is lost at the end.
  std::optional<std::filesystem::path> data_folder;
  replica::SyncMode sync = replica::SyncMode::kAlways;
  std::size_t memory = MemoryPlan().total;
  /// With 0, no statement is logged.
  unsigned slow_query_ms = 500;
  query::BatchLimits batch_limits;
  /// See replica::Settings.
  std::optional<std::chrono::seconds> changes_kept_for;
  /// See store::Options.
  bool salvages = false;
  /// For users' tests, on a node that is in no cluster. See query::Environment, and system/test_controls.h.
  bool takes_any_replication = false;
  bool has_test_controls = false;
  /// For system_views.settings.
  std::map<std::string, std::string> shown;
  /// For tests: the store's files, in place of a data folder's. The store is made if there are none. It must
  /// outlive the node.
  disk::FileSystem* disk = nullptr;
  /// For tests: in place of those that suit the memory.
  std::optional<store::Limits> limits;

  cluster::Settings cluster;
  /// For the links to other nodes; null for plain ones.
  net::TlsContextPtr node_tls;
  /// The server's, on each of which a member coordinates the requests that come there. Without any, the
  /// cluster's own thread does it all.
  std::vector<std::shared_ptr<net::EventLoop>> loops;
  /// Whether other nodes can reach it. If not, it cannot be a member of a cluster.
  bool is_served = false;
  /// Those of cluster::Listener. A node that serves alone is ready at once.
  std::function<void()> on_ready = [] {};
  std::function<void(Result<>)> on_end = [](const Result<>&) {};
};

}  // namespace sibila::node
