#pragma once

#include <shared_mutex>

#include "cluster/cluster.h"
#include "node/computed_table.h"
#include "node/recent_traces.h"
#include "node/settings.h"
#include "node/snapshots.h"
#include "node/usage.h"

namespace sibila::node {

/// Sends each statement's work to the system tables; to the replica, while the node serves alone; or to the
/// cluster.
class NodeBackend final : public model::Backend {
 public:
  NodeBackend(const Settings& settings, const RecentTraces& traces, Usage& usage, Seconds started_at)
      : settings_(settings), traces_(traces), usage_(usage), started_at_(started_at) {}

  /// Before any other call. A node that is not served has no cluster.
  void attach(replica::Replica& replica) { replica_ = &replica; }
  void attach(cluster::Cluster& cluster) { cluster_ = &cluster; }
  /// Once this returns, all the work that was done alone is queued in the replica.
  void stop_serving_alone();
  bool is_alone() const { return is_alone_; }
  Seconds started_at() const { return started_at_; }

  /// A node that serves alone shows as a cluster of one.
  cluster::StatusPtr status() const;

  schema::SchemaPtr schema() const override {
    return is_alone_ || cluster_ == nullptr ? replica_->schema() : cluster_.load()->schema();
  }
  void change_schema(model::SchemaEdit edit, Completion<> done) override;
  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override;
  void write(std::vector<model::Mutation> mutations, model::WriteOptions options, Completion<> done) override;
  void update(model::Update update, Completion<> done) override;

  Snapshots snapshots;

 private:
  /// Calls `work` with the replica or the cluster.
  template <typename Work>
  void route(Work work);
  /// For the levels that a single copy cannot meet.
  Result<> check_available(const schema::Table& table, Consistency consistency) const;
  std::vector<ComputedRow> system_rows(const model::Read& read) const;
  std::vector<ComputedRow> built_indexes() const;
  void operate(const model::Mutation& mutation, Completion<> done);
  void read_backup(const model::Read& read, model::RowSink& sink, Completion<> done);
  void restore(const model::Mutation& mutation, Completion<> done);

  const Settings& settings_;
  const RecentTraces& traces_;
  Usage& usage_;
  Seconds started_at_;
  replica::Replica* replica_ = nullptr;
  std::atomic<cluster::Cluster*> cluster_ = nullptr;
  std::atomic<bool> is_alone_ = true;
  std::shared_mutex alone_mutex_;
};

}  // namespace sibila::node
