#include "node/router.h"

#include "base/turn.h"
#include "cluster/control/transitions.h"
#include "ring/consistency.h"

namespace sibila::node {
namespace {

/// Over all data centres. Most requests ask about the table that their thread's last one did.
int copies_of(const schema::Table& table, const schema::Schema& schema) {
  struct Known {
    std::array<char, 16> version{};
    schema::Generation table = 0;
    int copies = 0;
  };
  static constinit thread_local Known last;
  if (last.table == table.generation && BytesView(last.version.data(), last.version.size()) == schema.version)
    return last.copies;
  last = {.table = table.generation};
  schema.version.copy(last.version.data(), last.version.size());
  // Not find_keyspace(), whose count of references all threads share.
  if (const auto keyspace = schema.keyspaces.find(table.keyspace); keyspace != schema.keyspaces.end()) {
    for (const auto& [data_centre, copies] : keyspace->second->replication.factors) last.copies += copies;
  }
  return last.copies;
}

}  // namespace

void Router::stop_serving_alone() {
  is_alone_ = false;
  const std::lock_guard waits_for_routes(alone_mutex_);
}

template <typename Work>
void Router::route(Work work) {
  if (!is_alone_) return work(cluster());
  // The writer runs, and calls completions, when this ends: after the lock has been let go.
  const Turn turn;
  const std::shared_lock lock(alone_mutex_);
  is_alone_ ? work(*replica_) : work(cluster());
}

cluster::StatusPtr Router::status() const {
  if (cluster::StatusPtr known = cluster_ != nullptr ? cluster().status() : nullptr) return known;
  cluster::Member self;
  self.set_id(replica_->identity().host_id);
  self.set_endpoint(settings_.endpoint);
  self.set_data_centre(settings_.data_centre);
  self.set_rack(settings_.rack);
  for (const ring::Token token : replica_->identity().tokens) self.add_tokens(token);
  cluster::Liveness::Peer peer{.is_up = true};
  peer.last_ping.set_highest_feature_level(settings_.highest_feature_level);
  const replica::Replica::Size size = replica_->size();
  peer.last_ping.set_live_bytes(size.live_bytes);
  peer.last_ping.set_dead_bytes(size.dead_bytes);
  const schema::SchemaPtr current = replica_->schema();
  return std::make_shared<const cluster::Status>(
      std::make_shared<const cluster::View>(cluster::first_state({}, settings_.cluster_name, self, *current),
                                            current),
      std::map<Bytes, cluster::Liveness::Peer>{{self.id(), peer}});
}

void Router::change_schema(model::SchemaEdit edit, Completion<> done) {
  route([&](model::Backend& backend) { backend.change_schema(std::move(edit), std::move(done)); });
}

void Router::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  // Alone, the replica keeps all its rows until long after a cluster is founded, so a read needs no lock.
  if (!is_alone_) return cluster().read(read, sink, std::move(done));
  if (Result<> available = check_available(*read.table, read.consistency); !available)
    return done(std::move(available));
  replica_->read(read, sink, std::move(done));
}

void Router::write(model::Mutations mutations, model::WriteOptions options, Completion<> done) {
  for (const model::Mutation& mutation : mutations) {
    if (Result<> available = check_available(*mutation.table, options.consistency); !available)
      return done(std::move(available));
  }
  route([&](model::Backend& backend) { backend.write(mutations, options, std::move(done)); });
}

void Router::update(model::Update& update, Completion<> done) {
  for (const model::Read& read : update.reads) {
    for (const Consistency level :
         {update.serial_consistency ? Consistency::kQuorum : update.consistency, update.consistency}) {
      if (Result<> available = check_available(*read.table, level); !available)
        return done(std::move(available));
    }
  }
  route([&](model::Backend& backend) { backend.update(update, std::move(done)); });
}

void Router::merge(replica::Patch patch, Completion<> done) {
  route([&](auto& backend) { backend.merge(std::move(patch), std::move(done)); });
}

Result<> Router::check_available(const schema::Table& table, Consistency consistency) const {
  if (!is_alone_ || meets_every_level_ || consistency == Consistency::kOne ||
      consistency == Consistency::kLocalOne)
    return {};
  const int required = ring::replicas_needed(consistency, copies_of(table, *schema()));
  if (required <= 1) return {};
  return fail_with(
      ErrorCode::kUnavailable,
      fmt::format("Cannot achieve consistency level {}: it needs {} replicas, and this cluster has one node",
                  ring::name_of(consistency), required),
      {.consistency = consistency, .required = required, .received = 1});
}

}  // namespace sibila::node
