#include "node/system_keyspaces.h"

#include "cql/parser.h"
#include "cql/script.h"
#include "query/ddl/ddl.h"

namespace sibila::node {
namespace {

constexpr std::string_view kOptionColumns = R"(
  additional_write_policy text, allow_auto_snapshot boolean, bloom_filter_fp_chance double,
  caching frozen<map<text, text>>, cdc boolean, comment text, compaction frozen<map<text, text>>,
  compression frozen<map<text, text>>, crc_check_chance double, dclocal_read_repair_chance double,
  default_time_to_live int, extensions frozen<map<text, blob>>, gc_grace_seconds int, id uuid,
  incremental_backups boolean, max_index_interval int, memtable text, memtable_flush_period_in_ms int,
  min_index_interval int, read_repair text, read_repair_chance double, speculative_retry text)";

constexpr std::string_view kColumnsTable = R"((
  keyspace_name text, table_name text, column_name text, clustering_order text, column_name_bytes blob,
  kind text, position int, type text, PRIMARY KEY (keyspace_name, table_name, column_name)))";

constexpr std::string_view kSystemTables = R"(
CREATE TABLE system.local (
  key text PRIMARY KEY, bootstrapped text, broadcast_address inet, broadcast_port int, cluster_name text,
  cql_version text, data_center text, gossip_generation int, host_id uuid, listen_address inet,
  listen_port int, native_protocol_version text, partitioner text, rack text, release_version text,
  rpc_address inet, rpc_port int, schema_version uuid, tokens set<text>, truncated_at map<uuid, blob>);
CREATE TABLE system.engine (name text PRIMARY KEY, version text)
  WITH comment = 'the product that answers; Apache Cassandra has no such table';
CREATE TABLE system.nodes (
  endpoint text, host_id uuid, data_center text, rack text, status text, is_up boolean, share double,
  live_bytes bigint, dead_bytes bigint, hint_bytes bigint, step_percent int, PRIMARY KEY (endpoint, host_id))
  WITH comment = 'the members of the cluster, as this node sees them';
CREATE TABLE system.cluster (
  name text PRIMARY KEY, epoch bigint, step text, wants_repair boolean, repair_round bigint,
  is_round_partial boolean, last_whole_repair timestamp) WITH comment = 'what the cluster is doing';
CREATE TABLE system.ranges (
  keyspace_name text, last_token bigint, replicas frozen<list<text>>, PRIMARY KEY (keyspace_name, last_token))
  WITH comment = 'the replicas of the tokens up to each one of the ring';
CREATE TABLE system.operations (name text PRIMARY KEY, node text, is_forced boolean)
  WITH comment = 'insert a row to start a repair, a decommission or a removenode';
CREATE TABLE system.backup (id uuid, position blob, data blob, reached blob, PRIMARY KEY ((id, position)))
  WITH comment = 'what sibila backup reads';
CREATE TABLE system.restore (
  part text PRIMARY KEY, keyspace_name text, data blob, with_roles boolean, despite_drops boolean)
  WITH comment = 'what sibila restore writes';
CREATE TABLE system.hot_partitions (
  keyspace_name text, table_name text, partition_token bigint, partition_key text, reads bigint,
  writes bigint, seconds double, PRIMARY KEY (keyspace_name, table_name, partition_token))
  WITH comment = 'the partitions that this node was lately asked for most, estimated from a sample';
CREATE TABLE system.costly_statements (
  statement text PRIMARY KEY, access text, executions bigint, total_micros bigint, max_micros bigint,
  rows bigint, seconds double)
  WITH comment = 'the statements that lately took most time on this node, estimated from a sample';
CREATE TABLE system.peers (
  peer inet PRIMARY KEY, data_center text, host_id uuid, preferred_ip inet, rack text, release_version text,
  rpc_address inet, schema_version uuid, tokens set<text>);
CREATE TABLE system.peers_v2 (
  peer inet, peer_port int, data_center text, host_id uuid, native_address inet, native_port int,
  preferred_ip inet, preferred_port int, rack text, release_version text, schema_version uuid,
  tokens set<text>, PRIMARY KEY (peer, peer_port));
CREATE TABLE system."IndexInfo" (
  table_name text, index_name text, value blob, PRIMARY KEY (table_name, index_name));
CREATE TABLE system.built_views (
  keyspace_name text, view_name text, status_replicated boolean, PRIMARY KEY (keyspace_name, view_name));
CREATE TABLE system.table_estimates (
  keyspace_name text, table_name text, range_type text, range_start text, range_end text,
  mean_partition_size bigint, partitions_count bigint,
  PRIMARY KEY (keyspace_name, table_name, range_type, range_start, range_end));
CREATE TABLE system.size_estimates (
  keyspace_name text, table_name text, range_start text, range_end text, mean_partition_size bigint,
  partitions_count bigint, PRIMARY KEY (keyspace_name, table_name, range_start, range_end));

CREATE TABLE system_auth.roles (
  role text PRIMARY KEY, can_login boolean, is_superuser boolean, member_of set<text>, salted_hash text);
CREATE TABLE system_auth.role_members (role text, member text, PRIMARY KEY (role, member));
CREATE TABLE system_auth.role_permissions (
  role text, resource text, permissions set<text>, PRIMARY KEY (role, resource));
CREATE TABLE system_auth.resource_role_permissons_index (resource text, role text, PRIMARY KEY (resource, role));
CREATE TABLE system_auth.network_permissions (role text PRIMARY KEY, dcs frozen<set<text>>);
CREATE TABLE system_auth.cidr_permissions (role text PRIMARY KEY, cidr_groups frozen<set<text>>);
CREATE TABLE system_auth.cidr_groups (cidr_group text PRIMARY KEY, cidrs frozen<set<tuple<inet, smallint>>>);
CREATE TABLE system_auth.identity_to_role (identity text PRIMARY KEY, role text);

CREATE TABLE system_distributed.view_build_status (
  keyspace_name text, view_name text, host_id uuid, status text, PRIMARY KEY ((keyspace_name, view_name), host_id));

CREATE TABLE system_schema.keyspaces (
  keyspace_name text PRIMARY KEY, durable_writes boolean, replication frozen<map<text, text>>);
CREATE TABLE system_schema.tables (
  keyspace_name text, table_name text, flags frozen<set<text>>, {0}, PRIMARY KEY (keyspace_name, table_name));
CREATE TABLE system_schema.views (
  keyspace_name text, view_name text, base_table_id uuid, base_table_name text, include_all_columns boolean,
  where_clause text, {0}, PRIMARY KEY (keyspace_name, view_name));
CREATE TABLE system_schema.columns {1};
CREATE TABLE system_schema.dropped_columns (
  keyspace_name text, table_name text, column_name text, dropped_time timestamp, kind text, type text,
  PRIMARY KEY (keyspace_name, table_name, column_name));
CREATE TABLE system_schema.column_masks (
  keyspace_name text, table_name text, column_name text, function_argument_nulls frozen<list<boolean>>,
  function_argument_types frozen<list<text>>, function_argument_values frozen<list<text>>,
  function_keyspace text, function_name text, PRIMARY KEY (keyspace_name, table_name, column_name));
CREATE TABLE system_schema.indexes (
  keyspace_name text, table_name text, index_name text, kind text, options frozen<map<text, text>>,
  PRIMARY KEY (keyspace_name, table_name, index_name));
CREATE TABLE system_schema.triggers (
  keyspace_name text, table_name text, trigger_name text, options frozen<map<text, text>>,
  PRIMARY KEY (keyspace_name, table_name, trigger_name));
CREATE TABLE system_schema.types (
  keyspace_name text, type_name text, field_names frozen<list<text>>, field_types frozen<list<text>>,
  PRIMARY KEY (keyspace_name, type_name));
CREATE TABLE system_schema.functions (
  keyspace_name text, function_name text, argument_types frozen<list<text>>,
  argument_names frozen<list<text>>, body text, called_on_null_input boolean, language text,
  return_type text, PRIMARY KEY (keyspace_name, function_name, argument_types));
CREATE TABLE system_schema.aggregates (
  keyspace_name text, aggregate_name text, argument_types frozen<list<text>>, final_func text, initcond text,
  return_type text, state_func text, state_type text,
  PRIMARY KEY (keyspace_name, aggregate_name, argument_types));

CREATE TABLE system_virtual_schema.keyspaces (keyspace_name text PRIMARY KEY)
  WITH comment = 'virtual keyspace definitions';
CREATE TABLE system_virtual_schema.tables (
  keyspace_name text, table_name text, comment text, PRIMARY KEY (keyspace_name, table_name))
  WITH comment = 'virtual table definitions';
CREATE TABLE system_virtual_schema.columns {1} WITH comment = 'virtual column definitions';

CREATE TABLE system_traces.sessions (
  session_id uuid PRIMARY KEY, client inet, command text, coordinator inet, coordinator_port int,
  duration int, request text, started_at timestamp, parameters map<text, text>);
CREATE TABLE system_traces.events (
  session_id uuid, event_id timeuuid, activity text, source inet, source_elapsed int, source_port int,
  thread text, PRIMARY KEY (session_id, event_id));
)";

/// The version 3 UUID of a name.
Bytes uuid_of(const std::string& name) {
  Bytes id = md5(name);
  id[6] = static_cast<char>((id[6] & 0x0F) | 0x30);
  id[8] = static_cast<char>((id[8] & 0x3F) | 0x80);
  return id;
}

/// What a new Cassandra shows.
schema::Replication first_replication(std::string_view keyspace) {
  using Strategy = schema::Replication::Strategy;
  if (keyspace == "system_auth") return {Strategy::kSimple, {{"", 1}}};
  if (keyspace == "system_traces") return {Strategy::kSimple, {{"", 2}}};
  if (keyspace == "system_distributed") return {Strategy::kSimple, {{"", 3}}};
  return {Strategy::kLocal};
}

schema::KeyspacePtr as_system_keyspace(schema::Keyspace keyspace) {
  keyspace.kind = keyspace.name == "system_virtual_schema" ? schema::Keyspace::Kind::kVirtual
                                                           : schema::Keyspace::Kind::kSystem;
  keyspace.replication = first_replication(keyspace.name);
  for (auto& [name, table] : keyspace.tables) {
    schema::Table fixed = *table;
    fixed.id = uuid_of(keyspace.name + name);
    fixed.generation = kSystemGeneration;
    table = std::make_shared<const schema::Table>(std::move(fixed));
  }
  return std::make_shared<const schema::Keyspace>(std::move(keyspace));
}

}  // namespace

schema::Schema system_keyspaces(const query::Environment& environment) {
  schema::Schema made;
  for (const char* name : {"system", "system_auth", "system_distributed", "system_schema", "system_traces",
                           "system_virtual_schema"}) {
    made.keyspaces[name] = std::make_shared<const schema::Keyspace>(name);
  }
  const std::string script = fmt::format(kSystemTables, kOptionColumns, kColumnsTable);
  for (const cql::ScriptStatement& statement : cql::split_script(script).statements) {
    made = query::ddl::apply(cql::parse(statement.text).value().statement, made, "", environment)
               .value()
               .schema.value();
  }
  for (auto& [name, keyspace] : made.keyspaces) keyspace = as_system_keyspace(*keyspace);
  return {.keyspaces = std::move(made.keyspaces), .version = uuid_of("no tables yet")};
}

}  // namespace sibila::node
