#include "node/system/tables.h"

namespace sibila::node {
namespace {

ComputedRows built_index_rows(SystemState& state) {
  ComputedRows rows;
  const schema::SchemaPtr current = state.router.schema();
  for (const auto& [keyspace_name, keyspace] : current->keyspaces) {
    for (const auto& [name, table] : keyspace->tables) {
      for (const schema::Index& index : table->indexes) {
        // Cassandra keeps the keyspace's name in this column.
        if (state.router.replica().is_built(index))
          rows.push_back({{"table_name", keyspace_name}, {"index_name", index.name}});
      }
    }
  }
  return rows;
}

}  // namespace

std::vector<VirtualTable> progress_tables() {
  return {
      {.keyspace = "system",
       .name = "IndexInfo",
       .definition = R"(
         (table_name text, index_name text, value blob, PRIMARY KEY (table_name, index_name)))",
       .read = at_once(built_index_rows)},
  };
}

}  // namespace sibila::node
