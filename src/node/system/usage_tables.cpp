#include "node/system/tables.h"

namespace sibila::node {
namespace {

ComputedRows hot_partition_rows(SystemState& state) {
  return state.usage.partition_rows();
}

ComputedRows costly_statement_rows(SystemState& state) {
  return state.usage.statement_rows();
}

}  // namespace

std::vector<VirtualTable> usage_tables() {
  return {
      {.keyspace = "system",
       .name = "hot_partitions",
       .definition = R"(
         (keyspace_name text, table_name text, partition_token bigint, partition_key text, reads bigint,
         writes bigint, seconds double, PRIMARY KEY (keyspace_name, table_name, partition_token))
         WITH comment = 'the partitions that this node was lately asked for most, estimated from a sample')",
       .read = at_once(hot_partition_rows)},
      {.keyspace = "system",
       .name = "costly_statements",
       .definition = R"(
         (statement text PRIMARY KEY, access text, executions bigint, total_micros bigint,
         max_micros bigint, rows bigint, seconds double)
         WITH comment = 'the statements that lately took most time on this node, estimated from a sample')",
       .read = at_once(costly_statement_rows)},
  };
}

}  // namespace sibila::node
