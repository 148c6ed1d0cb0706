#include "node/system/tables.h"

namespace sibila::node {
namespace {

void operate(SystemState& state, const InsertedRow& row, Completion<> done) {
  const BytesView name = row.partition_key();
  const bool is_forced = row.is_true("is_forced");
  const bool repairs = name == "repair" || name == "full_repair";
  if (!repairs && name != "decommission" && name != "removenode")
    return done(invalid("The operations are repair, full_repair, decommission and removenode"));
  if (state.router.is_alone()) return done(repairs ? Result<>() : invalid("This node is in no cluster"));
  cluster::Cluster& cluster = state.router.cluster();
  if (repairs) return cluster.repair(name == "full_repair", std::move(done));
  if (name == "decommission") return cluster.decommission(is_forced, std::move(done));
  cluster.remove(std::string(row.value("node")), is_forced, std::move(done));
}

}  // namespace

std::vector<VirtualTable> operation_tables() {
  return {
      {.keyspace = "system",
       .name = "operations",
       .definition = R"(
         (name text PRIMARY KEY, node text, is_forced boolean)
         WITH comment = 'insert a row to start a repair, a decommission or a removenode')",
       .insert = operate},
  };
}

}  // namespace sibila::node
