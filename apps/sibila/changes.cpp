#include "tools/changes/changes.h"

#include <iostream>

#include "commands.h"
#include "interruptions.h"

namespace sibila::app {
namespace {

struct ChangesArguments {
  Target target;
  tools::changes::Settings settings;
};

Result<> run_changes(const ChangesArguments& arguments) {
  Session session = TRY(arguments.target.connect());
  return tools::changes::print_changes(session, arguments.settings, std::cout, std::cerr,
                                       *catch_interruptions());
}

}  // namespace

Action define_changes(CLI::App& command) {
  const auto arguments = std::make_shared<ChangesArguments>();
  tools::changes::Settings& settings = arguments->settings;
  arguments->target.define(command);
  command.get_option("TARGET")->required()->default_str("")->check(Target::check_exists);
  command.add_option("TABLE", settings.table, "KEYSPACE.TABLE, or TABLE if the target names a keyspace")
      ->required();
  command.add_flag("-f,--follow", settings.follows, "Once it has caught up, wait for more");
  command.add_option("--from", settings.position, "Go on after the line that had this position")
      ->type_name("POSITION");
  command
      .add_option("--position-file", settings.position_file,
                  "Go on from the position in this file, if there is one, and keep it up to date")
      ->type_name("FILE");
  add_consistency(command, "--consistency", settings.consistency);
  command.footer(R"(The table must have been created or altered WITH cdc = true.

Examples:
  sibila changes cql://127.0.0.1 shop.orders
  sibila changes cql://127.0.0.1 shop.orders --follow --position-file orders.position)");
  return [arguments] { return run_changes(*arguments); };
}

}  // namespace sibila::app
