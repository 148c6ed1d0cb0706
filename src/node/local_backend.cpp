#include "node/local_backend.h"

#include <algorithm>

#include "node/schema_rows.h"
#include "node/system_keyspaces.h"
#include "protocol/encode_response.h"
#include "ring/consistency.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

/// The release whose answers are given. Drivers choose their queries by it.
constexpr std::string_view kCassandraRelease = "5.0.9";

int replicas_required(Consistency level, int factor) {
  switch (level) {
    case Consistency::kAny: return 0;
    case Consistency::kOne:
    case Consistency::kLocalOne: return 1;
    case Consistency::kTwo: return 2;
    case Consistency::kThree: return 3;
    case Consistency::kAll: return factor;
    default: return factor / 2 + 1;
  }
}

}  // namespace

void LocalBackend::change_schema(model::SchemaEdit edit, Completion<> done) {
  replica_->change_schema(std::move(edit), std::move(done));
}

void LocalBackend::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  if (read.table->generation == kSystemGeneration) {
    serve_rows(read, system_rows(read), sink);
    return done({});
  }
  if (Result<> available = check_available(*read.table, read.consistency); !available)
    return done(std::move(available));
  replica_->read(read, sink, std::move(done));
}

void LocalBackend::write(std::vector<model::Mutation> mutations, Consistency consistency, Completion<> done) {
  for (const model::Mutation& mutation : mutations) {
    if (Result<> available = check_available(*mutation.table, consistency); !available)
      return done(std::move(available));
  }
  replica_->write(std::move(mutations), consistency, std::move(done));
}

void LocalBackend::update(model::Update update, Completion<> done) {
  for (const model::Read& read : update.reads) {
    for (const Consistency level :
         {update.serial_consistency ? Consistency::kQuorum : update.consistency, update.consistency}) {
      if (Result<> available = check_available(*read.table, level); !available)
        return done(std::move(available));
    }
  }
  replica_->update(std::move(update), std::move(done));
}

Result<> LocalBackend::check_available(const schema::Table& table, Consistency consistency) const {
  if (consistency == Consistency::kOne || consistency == Consistency::kLocalOne) return {};
  const schema::KeyspacePtr keyspace = schema()->find_keyspace(table.keyspace);
  if (!keyspace) return {};
  int factor = 0;
  for (const auto& [data_centre, copies] : keyspace->replication.factors) factor += copies;
  const int required = replicas_required(consistency, factor);
  if (required <= 1) return {};
  return fail_with(
      ErrorCode::kUnavailable,
      fmt::format("Cannot achieve consistency level {}: it needs {} replicas, and this cluster has one node",
                  ring::name_of(consistency), required),
      {.consistency = consistency, .required = required, .received = 1});
}

std::vector<ComputedRow> LocalBackend::system_rows(const model::Read& read) const {
  const schema::Table& table = *read.table;
  if (table.keyspace == "system_traces") return traces_.rows(table.name, settings_.address, settings_.port);
  if (table.keyspace != "system") return schema_rows(read, *schema());
  if (table.name == "local") return {local_row()};
  if (table.name == "engine") return {ComputedRow{{"name", "Sibila"}, {"version", SIBILA_VERSION}}};
  return table.name == "IndexInfo" ? built_indexes() : std::vector<ComputedRow>();
}

ComputedRow LocalBackend::local_row() const {
  std::vector<Bytes> tokens;
  for (const ring::Token token : replica_->identity().tokens) tokens.push_back(std::to_string(token));
  std::ranges::sort(tokens);
  const Bytes port = types::encode_int(settings_.port);
  return {{"key", "local"},
          {"bootstrapped", "COMPLETED"},
          {"broadcast_address", settings_.address},
          {"broadcast_port", port},
          {"cluster_name", settings_.cluster_name},
          {"cql_version", Bytes(protocol::kCqlVersion)},
          {"data_center", settings_.data_centre},
          {"gossip_generation", types::encode_int(static_cast<std::int32_t>(started_at_))},
          {"host_id", replica_->identity().host_id},
          {"listen_address", settings_.address},
          {"listen_port", port},
          {"native_protocol_version", std::to_string(protocol::kMaxVersion)},
          {"partitioner", "org.apache.cassandra.dht.Murmur3Partitioner"},
          {"rack", settings_.rack},
          {"release_version", Bytes(kCassandraRelease)},
          {"rpc_address", settings_.address},
          {"rpc_port", port},
          {"schema_version", schema()->version},
          {"tokens", types::pack_list(tokens)}};
}

std::vector<ComputedRow> LocalBackend::built_indexes() const {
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
