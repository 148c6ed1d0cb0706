#pragma once

#include <memory>
#include <mutex>

#include "disk/folder.h"
#include "node/link_format.h"
#include "node/member_folder.h"
#include "node/node_backend.h"
#include "node/settings.h"
#include "query/engine.h"
#include "query/meter.h"
#include "store/store.h"

namespace sibila::node {

class Backlogs;
class Links;
class ViewLoops;

/// A whole database, but for its listener: the store, the replica, the cluster, the views and the engine,
/// wired together.
class Node {
 public:
  using EventListener = std::function<void(const protocol::Notice&)>;

  /// `clock` must outlive the node.
  static Result<std::unique_ptr<Node>> open(Settings settings, Clock& clock = system_clock());
  /// Requires that every request has completed.
  ~Node();

  query::Engine& engine() { return *engine_; }
  model::Backend& backend() { return backend_; }
  MemoryPlan memory() const { return {settings_.memory}; }
  Budget& budget() { return budget_; }
  const query::Meter& meter() const { return meter_; }
  replica::Replica& replica() { return *replica_; }
  views::Keeper& keeper() { return *keeper_; }
  store::Store& store() { return *store_; }
  /// False once it is a member of a cluster, or is to become one.
  bool is_alone() const { return router_.is_alone(); }
  /// A node that serves alone shows as a cluster of one.
  cluster::StatusPtr status() const { return router_.status(); }
  Seconds started_at() const { return system_.started_at; }
  /// See cluster::Status. Such a node takes queries, and can answer few.
  bool is_stranded() const;
  /// Likewise. One that serves alone has.
  bool has_caught_up() const;
  /// See cluster::Cluster. False if there is no other member to hear it.
  bool announce_stop();

  /// Takes over a connection from another node, on the loop that has it. See Links::accept().
  void accept_link(std::unique_ptr<net::Stream> stream, LinkPurpose purpose);

  /// `listener` is called on any thread, until another takes its place.
  void on_event(EventListener listener);
  /// For system_views.clients. Call it before any client's request.
  void list_clients_by(ClientLister lister) { system_.list_clients = std::move(lister); }

 private:
  Node(Settings settings, Clock& clock);
  Result<> open_store(Clock& clock);
  Result<> open_replica(Clock& clock, const query::Environment& environment);
  Result<> open_keeper(Clock& clock);
  Result<> open_links();
  Result<> start_cluster(Clock& clock);
  void announce(const protocol::Notice& event);

  Settings settings_;
  Budget budget_{memory().traffic()};
  /// Of the loops that carry data.
  const std::shared_ptr<Backlogs> backlogs_;
  Router router_{settings_.cluster, settings_.takes_any_replication};
  SystemState system_;
  NodeBackend backend_{system_};
  query::Meter meter_{std::chrono::milliseconds(settings_.slow_query_ms), backend_};
  std::mutex listener_mutex_;
  EventListener listener_;
  /// Of a served node that has a folder.
  std::optional<MemberFolder> folder_;
  /// Whether that has been marked as a member's original, and has not been found unfit since.
  bool is_folder_trusted_ = false;
  /// For each loop, as the cluster numbers them. There are none unless the node is served.
  std::vector<std::unique_ptr<Links>> links_;
  std::unique_ptr<ViewLoops> view_loops_;
  std::unique_ptr<views::Keeper> keeper_;
  std::optional<disk::Folder> data_folder_;
  /// Null if the settings name one.
  std::unique_ptr<disk::FileSystem> own_disk_;
  std::unique_ptr<store::Store> store_;
  std::unique_ptr<replica::Replica> replica_;
  std::unique_ptr<cluster::Cluster> cluster_;
  std::unique_ptr<query::Engine> engine_;
};

}  // namespace sibila::node
