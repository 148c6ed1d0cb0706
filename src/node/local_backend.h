#pragma once

#include "node/recent_traces.h"
#include "node/settings.h"
#include "replica/replica.h"

namespace sibila::node {

/// The Backend of a cluster of one: the replica, the system tables, and the consistency levels that a
/// single copy cannot meet.
class LocalBackend final : public model::Backend {
 public:
  LocalBackend(const Settings& settings, const RecentTraces& traces, Seconds started_at)
      : settings_(settings), traces_(traces), started_at_(started_at) {}

  /// Before any other call.
  void attach(replica::Replica& replica) { replica_ = &replica; }

  schema::SchemaPtr schema() const override { return replica_->schema(); }
  void change_schema(model::SchemaEdit edit, Completion<> done) override;
  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override;
  void write(std::vector<model::Mutation> mutations, Consistency consistency, Completion<> done) override;
  void update(model::Update update, Completion<> done) override;

 private:
  Result<> check_available(const schema::Table& table, Consistency consistency) const;
  std::vector<ComputedRow> system_rows(const model::Read& read) const;
  ComputedRow local_row() const;
  std::vector<ComputedRow> built_indexes() const;

  const Settings& settings_;
  const RecentTraces& traces_;
  Seconds started_at_;
  replica::Replica* replica_ = nullptr;
};

}  // namespace sibila::node
