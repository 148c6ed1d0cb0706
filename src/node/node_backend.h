#pragma once

#include "node/router.h"
#include "node/system/state.h"

namespace sibila::node {

/// The Backend of a node's statements. Virtual tables answer for the system's keyspaces, and the views'
/// keeper, with the router behind it, for all others.
class NodeBackend final : public model::Backend {
 public:
  explicit NodeBackend(SystemState& system) : system_(system) {}

  schema::SchemaPtr schema() const override { return system_.router.schema(); }
  void change_schema(model::SchemaEdit edit, Completion<> done) override;
  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override;
  void write(model::Mutations mutations, model::WriteOptions options, Completion<> done) override;
  void update(model::Update& update, Completion<> done) override;

 private:
  Result<> admit(TestControls::Request request, Consistency level) {
    return system_.test_controls ? system_.test_controls->admit(request, level) : Result<>();
  }

  SystemState& system_;
};

}  // namespace sibila::node
