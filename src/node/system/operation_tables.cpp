#include "node/system/tables.h"

namespace sibila::node {
namespace {

void operate(SystemState& state, const InsertedRow& row, Completion<> done) {
  const BytesView name = row.partition_key();
  const bool is_forced = row.is_true("is_forced");
  const bool repairs = name == "repair" || name == "full_repair";
  const bool changes_members = name == "decommission" || name == "removenode";
  if (!repairs && !changes_members && name != "finish_upgrade")
    return done(
        invalid("The operations are repair, full_repair, decommission, removenode and finish_upgrade"));
  if (state.router.is_alone())
    return done(changes_members ? invalid("This node is in no cluster") : Result<>());
  cluster::Cluster& cluster = state.router.cluster();
  if (repairs) return cluster.repair(name == "full_repair", std::move(done));
  if (name == "finish_upgrade") return cluster.raise_feature_level(std::move(done));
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
