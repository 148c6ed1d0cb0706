#pragma once

#include "query/planner.h"

namespace sibila::check {

/// The statement engine over no data.
class DryRun final : private model::Backend, private query::TraceLog {
 public:
  /// Plans a read or a write. If it has no markers it is also run up to where it would touch data, which
  /// finds the refusals that depend on its values.
  Result<query::PlanPtr> plan(std::shared_ptr<const cql::Parsed> parsed, const schema::Schema& schema);
  /// The table that would serve a SELECT. See query::advise().
  std::optional<std::string> advise(const cql::Parsed& parsed, const schema::Schema& schema) const;

  const query::Environment& environment() const { return environment_; }
  /// The cluster is taken to have these, with nodes enough.
  void set_data_centres(std::span<const std::string> names);

 private:
  static Failure reached_data() { return fail(ErrorCode::kUnavailable, "A dry run has no data"); }

  schema::SchemaPtr schema() const override { return std::make_shared<const schema::Schema>(); }
  void change_schema(model::SchemaEdit, Completion<> done) override { done(reached_data()); }
  void read(const model::Read&, model::RowSink&, Completion<> done) override { done(reached_data()); }
  void write(model::Mutations, model::WriteOptions, Completion<> done) override { done(reached_data()); }
  void update(model::Update&, Completion<> done) override { done(reached_data()); }
  void record(query::Trace) override {}

  query::Topology topology_;
  Random random_{0};
  query::Environment environment_{*this, system_clock(), random_, *this, [this] { return topology_; }};
  query::SchemaListener listener_;
};

}  // namespace sibila::check
