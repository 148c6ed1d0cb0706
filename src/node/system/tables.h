#pragma once

#include <vector>

#include "node/system/virtual_table.h"

/// The virtual tables. Each group is in the file of its name.
namespace sibila::node {

/// local, peers, peers_v2 and engine: how drivers find the ring.
std::vector<VirtualTable> driver_tables();
/// nodes, cluster and ranges: what `sibila status` shows.
std::vector<VirtualTable> cluster_tables();
/// operations: starts a repair, or a change of members.
std::vector<VirtualTable> operation_tables();
/// backup and restore.
std::vector<VirtualTable> backup_tables();
/// changes: the change stream.
std::vector<VirtualTable> change_tables();
/// hot_partitions and costly_statements.
std::vector<VirtualTable> usage_tables();
/// Which indexes are built.
std::vector<VirtualTable> progress_tables();
/// size_estimates and table_estimates.
std::vector<VirtualTable> estimate_tables();
/// system_schema and system_virtual_schema.
std::vector<VirtualTable> schema_tables();
/// system_auth.
std::vector<VirtualTable> auth_tables();
/// system_traces.
std::vector<VirtualTable> trace_tables();
/// How far the materialized views are built and behind, and whether they are right.
std::vector<VirtualTable> view_tables();
/// In system_views: clients, queries, settings and latencies.
std::vector<VirtualTable> activity_tables();
/// In system_views: sizes, compactions and indexes.
std::vector<VirtualTable> storage_tables();
/// test_controls, in the file of that name.
std::vector<VirtualTable> test_control_tables();

}  // namespace sibila::node
