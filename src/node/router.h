#pragma once

#include <atomic>

#include "base/read_mostly_mutex.h"
#include "cluster/cluster.h"

namespace sibila::node {

/// Sends the work on users' tables to the replica while the node serves alone, and to the cluster once it is
/// a member. It changes over once, and never back.
class Router final : public model::Backend {
 public:
  /// `settings` must outlive it. With `meets_every_level`, its one copy does so while it serves alone.
  Router(const cluster::Settings& settings, bool meets_every_level)
      : settings_(settings), meets_every_level_(meets_every_level) {}

  /// Before any other call. A node that is not served has no cluster.
  void attach(replica::Replica& replica) { replica_ = &replica; }
  void attach(cluster::Cluster& cluster) { cluster_ = &cluster; }
  /// Once this returns, all the work that was done alone has been submitted to the replica, so
  /// Writer::await_jobs() covers it.
  void stop_serving_alone();
  bool is_alone() const { return is_alone_; }

  const std::string& endpoint() const { return settings_.endpoint; }
  replica::Replica& replica() const { return *replica_; }
  /// Requires that the node does not serve alone.
  cluster::Cluster& cluster() const { return *cluster_; }
  /// A node that serves alone shows as a cluster of one.
  cluster::StatusPtr status() const;

  schema::SchemaPtr schema() const override {
    return is_alone_ || cluster_ == nullptr ? replica_->schema() : cluster().schema();
  }
  void change_schema(model::SchemaEdit edit, Completion<> done) override;
  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override;
  void write(model::Mutations mutations, model::WriteOptions options, Completion<> done) override;
  void update(model::Update& update, Completion<> done) override;
  /// As Replica::merge(), on every replica.
  void merge(replica::Patch patch, Completion<> done);

 private:
  /// Calls `work` with the replica or the cluster, and holds off the changeover until it returns.
  template <typename Work>
  void route(Work work);
  /// Refuses the levels that a node cannot meet alone.
  Result<> check_available(const schema::Table& table, Consistency consistency) const;

  const cluster::Settings& settings_;
  const bool meets_every_level_;
  replica::Replica* replica_ = nullptr;
  std::atomic<cluster::Cluster*> cluster_ = nullptr;
  std::atomic<bool> is_alone_ = true;
  ReadMostlyMutex alone_mutex_;
};

}  // namespace sibila::node
