#include "node/node_backend.h"

#include <algorithm>

#include "cluster/metadata/transitions.h"
#include "node/auth_rows.h"
#include "node/cluster_rows.h"
#include "node/restore.h"
#include "node/schema_rows.h"
#include "node/system_keyspaces.h"
#include "node/trace_rows.h"
#include "ring/consistency.h"

namespace sibila::node {
namespace {

bool is_of_system(const schema::TablePtr& table) {
  return table->generation == kSystemGeneration;
}

/// Of a mutation of one row. Empty if it has none.
Bytes value_in(const model::Mutation& mutation, std::string_view column) {
  const std::vector<model::CellWrite>& cells = mutation.rows.front().cells;
  const auto cell =
      std::ranges::find(cells, mutation.table->find_column(column)->id, &model::CellWrite::column);
  return cell != cells.end() ? cell->value : Bytes();
}

}  // namespace

void NodeBackend::stop_serving_alone() {
  is_alone_ = false;
  const std::lock_guard waits_for_routes(alone_mutex_);
}

template <typename Work>
void NodeBackend::route(Work work) {
  // The writer runs, and calls completions, when this ends: after the lock has been let go.
  const Turn turn;
  const std::shared_lock lock(alone_mutex_);
  is_alone_ ? work(*replica_) : work(*cluster_.load());
}

cluster::StatusPtr NodeBackend::status() const {
  if (cluster::StatusPtr known = cluster_ != nullptr ? cluster_.load()->status() : nullptr) return known;
  cluster::Member self;
  self.set_id(replica_->identity().host_id);
  self.set_endpoint(settings_.cluster.endpoint);
  self.set_data_centre(settings_.cluster.data_centre);
  self.set_rack(settings_.cluster.rack);
  for (const ring::Token token : replica_->identity().tokens) self.add_tokens(token);
  cluster::Liveness::Peer peer{.is_up = true};
  peer.last_ping.set_live_bytes(replica_->storage().size_of(storage::Family::kLive));
  peer.last_ping.set_dead_bytes(replica_->storage().size_of(storage::Family::kDead));
  const schema::SchemaPtr current = replica_->schema();
  return std::make_shared<const cluster::Status>(
      std::make_shared<const cluster::View>(
          cluster::first_state({}, settings_.cluster.cluster_name, self, *current), current),
      std::map<Bytes, cluster::Liveness::Peer>{{self.id(), peer}});
}

void NodeBackend::change_schema(model::SchemaEdit edit, Completion<> done) {
  route([&](model::Backend& backend) { backend.change_schema(std::move(edit), std::move(done)); });
}

void NodeBackend::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  if (is_of_system(read.table)) {
    if (read.table->keyspace == "system_traces") {
      if (!is_alone_) return read_cluster_traces(*cluster_, read, sink, std::move(done));
      read_own_traces(traces_, settings_.cluster.endpoint, read, sink);
      return done({});
    }
    if (read.table->name == "backup") return read_backup(read, sink, std::move(done));
    serve_rows(read, system_rows(read), sink);
    return done({});
  }
  usage_.note_read(read);
  // Alone, the replica keeps all its rows until long after a cluster is founded, so a read needs no lock.
  if (!is_alone_) return cluster_.load()->read(read, sink, std::move(done));
  if (Result<> available = check_available(*read.table, read.consistency); !available)
    return done(std::move(available));
  replica_->read(read, sink, std::move(done));
}

void NodeBackend::write(std::vector<model::Mutation> mutations, model::WriteOptions options,
                        Completion<> done) {
  if (std::ranges::any_of(mutations, is_of_system, &model::Mutation::table)) {
    if (mutations.size() > 1 || mutations.front().rows.size() != 1)
      return done(invalid("An operation cannot be in a batch"));
    if (mutations.front().table->name == "restore") return restore(mutations.front(), std::move(done));
    return operate(mutations.front(), std::move(done));
  }
  for (const model::Mutation& mutation : mutations) {
    usage_.note_write(mutation);
    if (Result<> available = check_available(*mutation.table, options.consistency); !available)
      return done(std::move(available));
  }
  route([&](model::Backend& backend) { backend.write(std::move(mutations), options, std::move(done)); });
}

void NodeBackend::update(model::Update update, Completion<> done) {
  for (const model::Read& read : update.reads) {
    if (is_of_system(read.table)) return done(invalid("An operation cannot have a condition"));
    usage_.note_update(read);
    for (const Consistency level :
         {update.serial_consistency ? Consistency::kQuorum : update.consistency, update.consistency}) {
      if (Result<> available = check_available(*read.table, level); !available)
        return done(std::move(available));
    }
  }
  route([&](model::Backend& backend) { backend.update(std::move(update), std::move(done)); });
}

void NodeBackend::operate(const model::Mutation& mutation, Completion<> done) {
  const Bytes& name = mutation.partition_key;
  const bool is_forced = value_in(mutation, "is_forced") == "\1";
  if (name != "repair" && name != "decommission" && name != "removenode")
    return done(invalid("The operations are repair, decommission and removenode"));
  if (is_alone_) return done(name == "repair" ? Result<>() : invalid("This node is in no cluster"));
  cluster::Cluster& cluster = *cluster_;
  if (name == "repair") return cluster.repair(std::move(done));
  if (name == "decommission") return cluster.decommission(is_forced, std::move(done));
  cluster.remove(value_in(mutation, "node"), is_forced, std::move(done));
}

void NodeBackend::read_backup(const model::Read& read, model::RowSink& sink, Completion<> done) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keys == nullptr || keys->size() != 1) return done({});
  const std::vector<BytesView> key = ring::split_partition_key(keys->front(), 2).value();
  snapshots.read(*replica_, status()->view, Bytes(key[0]), Bytes(key[1]),
                 [&read, &sink, answer = std::move(done)](Result<ComputedRow> row) mutable {
                   if (!row) return answer(Failure(std::move(row).error()));
                   serve_rows(read, {*std::move(row)}, sink);
                   answer({});
                 });
}

void NodeBackend::restore(const model::Mutation& mutation, Completion<> done) {
  const Bytes keyspace = value_in(mutation, "keyspace_name");
  if (mutation.partition_key == "schema") {
    const RestoreScope scope{.keyspace = keyspace,
                             .with_roles = value_in(mutation, "with_roles") == "\1",
                             .despite_drops = value_in(mutation, "despite_drops") == "\1"};
    return change_schema(
        [scope, saved = value_in(mutation, "data"),
         ring = status()->view](const schema::Schema& current) -> Result<std::optional<schema::Schema>> {
          return TRY(with_restored(current, saved, scope, *ring));
        },
        std::move(done));
  }
  Result<replica::Patch> patch = restored_patch(*schema(), keyspace, value_in(mutation, "data"));
  if (!patch) return done(Failure(std::move(patch).error()));
  route([&](auto& backend) { backend.merge(*std::move(patch), std::move(done)); });
}

Result<> NodeBackend::check_available(const schema::Table& table, Consistency consistency) const {
  if (!is_alone_ || consistency == Consistency::kOne || consistency == Consistency::kLocalOne) return {};
  const schema::KeyspacePtr keyspace = schema()->find_keyspace(table.keyspace);
  if (!keyspace) return {};
  int factor = 0;
  for (const auto& [data_centre, copies] : keyspace->replication.factors) factor += copies;
  const int required = ring::replicas_needed(consistency, factor);
  if (required <= 1) return {};
  return fail_with(
      ErrorCode::kUnavailable,
      fmt::format("Cannot achieve consistency level {}: it needs {} replicas, and this cluster has one node",
                  ring::name_of(consistency), required),
      {.consistency = consistency, .required = required, .received = 1});
}

std::vector<ComputedRow> NodeBackend::system_rows(const model::Read& read) const {
  const schema::Table& table = *read.table;
  if (table.keyspace == "system_auth") return auth_rows(table.name, *schema());
  if (table.keyspace != "system") return schema_rows(read, *schema());
  if (table.name == "engine") return {ComputedRow{{"name", "Sibila"}, {"version", SIBILA_VERSION}}};
  if (table.name == "hot_partitions") return usage_.partition_rows();
  if (table.name == "costly_statements") return usage_.statement_rows();
  if (table.name == "IndexInfo") return built_indexes();
  return cluster_rows(table.name, *status(), replica_->identity().host_id, started_at_);
}

std::vector<ComputedRow> NodeBackend::built_indexes() const {
  std::vector<ComputedRow> rows;
  const schema::SchemaPtr current = schema();
  for (const auto& [keyspace_name, keyspace] : current->keyspaces) {
    for (const auto& [name, table] : keyspace->tables) {
      for (const schema::Index& index : table->indexes) {
        // Cassandra keeps the keyspace's name in this column.
        if (replica_->is_built(index))
          rows.push_back({{"table_name", keyspace_name}, {"index_name", index.name}});
      }
    }
  }
  return rows;
}

}  // namespace sibila::node
