#include "tools/operations/operations.h"

#include <iostream>

#include "commands.h"

namespace sibila::app {
namespace {

struct OperationArguments {
  Target target;
  std::string table;
  std::vector<std::string> key;
  std::string node;
  bool is_forced = false;
  bool is_full = false;
};

Action on_one_node(CLI::App& command, const std::shared_ptr<OperationArguments>& arguments,
                   std::function<Result<>(Session&)> work) {
  arguments->target.define(command);
  return [arguments, run = std::move(work)]() -> Result<> {
    Session session = TRY(arguments->target.connect_to_one_node());
    return run(session);
  };
}

}  // namespace

Action define_status(CLI::App& command) {
  const auto arguments = std::make_shared<OperationArguments>();
  CLI::Option* table =
      command.add_option("--table", arguments->table, "KEYSPACE.TABLE, to show a partition's replicas");
  table->needs(command.add_option("--key", arguments->key, "Once for each column of its partition key")
                   ->allow_extra_args(false)
                   ->needs(table));
  command.footer(R"(Examples:
  sibila status cql://10.0.0.1
  sibila status --table shop.views_by_user --key 7)");
  return on_one_node(command, arguments, [arguments](Session& session) {
    return arguments->table.empty()
               ? tools::show_status(session, std::cout)
               : tools::show_replicas(session, arguments->table, arguments->key, std::cout);
  });
}

Action define_repair(CLI::App& command) {
  const auto arguments = std::make_shared<OperationArguments>();
  command.add_flag("--full", arguments->is_full,
                   "Compare all the data, and not only what was written since the last repair");
  command.footer("Repair also runs by itself.\n\nExamples:\n  sibila repair cql://10.0.0.1");
  return on_one_node(command, arguments, [arguments](Session& session) {
    return tools::repair(session, arguments->is_full, std::cout);
  });
}

Action define_finish_upgrade(CLI::App& command) {
  command.footer(R"(After this no node can go back to the earlier release.

Examples:
  sibila finish-upgrade cql://10.0.0.1)");
  return on_one_node(command, std::make_shared<OperationArguments>(),
                     [](Session& session) { return tools::finish_upgrade(session, std::cout); });
}

Action define_decommission(CLI::App& command) {
  const auto arguments = std::make_shared<OperationArguments>();
  command.add_flag("--force", arguments->is_forced, "Even if fewer nodes than copies are left");
  Action action = on_one_node(command, arguments, [arguments](Session& session) {
    return tools::decommission(session, arguments->is_forced, std::cout);
  });
  command.get_option("TARGET")->required()->default_str("")->description(
      "cql://HOST[:PORT] of the node that leaves");
  command.footer("Examples:\n  sibila decommission cql://10.0.0.4");
  return action;
}

Action define_removenode(CLI::App& command) {
  const auto arguments = std::make_shared<OperationArguments>();
  command.add_option("NODE", arguments->node, "The dead node's address or host id")->required();
  command.add_flag("--force", arguments->is_forced,
                   "If the majority is lost for good: remove every node that is down, without their consent");
  command.footer(R"(Examples:
  sibila removenode 10.0.0.4 cql://10.0.0.1
  sibila removenode 10.0.0.2 cql://10.0.0.1 --force)");
  return on_one_node(command, arguments, [arguments](Session& session) {
    return tools::remove_node(session, arguments->node, arguments->is_forced, std::cout);
  });
}

}  // namespace sibila::app
