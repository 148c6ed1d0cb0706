#include "node/node.h"

#include "node/system_keyspaces.h"
#include "replica/record.h"
#include "storage/memory.h"
#include "types/literal.h"

namespace sibila::node {

Node::Node(Settings settings, Clock& clock)
    : settings_(std::move(settings)), backend_(settings_, traces_, clock.now_seconds()) {}

Node::~Node() = default;

Result<std::unique_ptr<Node>> Node::open(Settings settings, Clock& clock) {
  std::unique_ptr<Node> node(new Node(std::move(settings), clock));
  const Settings& chosen = node->settings_;
  if (chosen.data_folder) {
    node->storage_ = TRY(storage::open_folder(*chosen.data_folder, replica::merge_records, chosen.memory));
  } else {
    node->storage_ = storage::open_memory(replica::merge_records);
  }
  const std::string address = types::to_text(*types::native(types::TypeKind::kInet), chosen.address);
  query::Environment environment{
      node->backend_, clock, system_random(), node->traces_,
      query::Topology{.cluster_name = chosen.cluster_name,
                      .local_data_centre = chosen.data_centre,
                      .nodes_by_data_centre = {{chosen.data_centre, 1}},
                      .local_endpoint = fmt::format("{}:{}", address, chosen.port)}};
  // Memory has nothing to sync, so a write need not wait for the thread that would.
  const replica::SyncMode sync = chosen.data_folder ? chosen.sync : replica::SyncMode::kPeriodic;
  node->replica_ = TRY(replica::Replica::open(*node->storage_, clock, environment.random,
                                              {.sync = sync, .base_schema = system_keyspaces(environment)}));
  node->backend_.attach(*node->replica_);
  environment.topology.tokens = node->replica_->identity().tokens;
  node->engine_ = std::make_unique<query::Engine>(std::move(environment));
  return node;
}

}  // namespace sibila::node
