#include <iostream>

#include "commands.h"
#include "tools/shell/output.h"

namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

int run(int argc, char** argv) {
  using namespace sibila::app;
  CLI::App program("A wide-column database that speaks Apache Cassandra's language and protocol", "sibila");
  program.set_version_flag("--version", "sibila " SIBILA_VERSION);
  program.require_subcommand(1);
  const std::map<std::string, Action> actions{
      {"serve", define_serve(*program.add_subcommand("serve", "Run the database"))},
      {"cluster", define_cluster(*program.add_subcommand("cluster", "Run several nodes on this machine"))},
      {"status",
       define_status(*program.add_subcommand("status", "Show a cluster's nodes, or a partition's replicas"))},
      {"repair", define_repair(*program.add_subcommand("repair", "Bring all replicas together now"))},
      {"decommission", define_decommission(*program.add_subcommand(
                           "decommission", "Make a running node hand over its data and leave"))},
      {"removenode", define_removenode(*program.add_subcommand("removenode", "Remove a dead node"))},
      {"shell", define_shell(*program.add_subcommand("shell", "Run CQL, from the terminal or a script"))},
      {"check",
       define_check(*program.add_subcommand("check", "Find the faults of a CQL schema and its queries"))},
      {"doctor",
       define_doctor(*program.add_subcommand("doctor", "Find large and hot partitions in a database"))},
      {"design", define_design(*program.add_subcommand("design", "Design CQL tables from SQL queries"))},
      {"bench", define_bench(*program.add_subcommand("bench", "Put load on any CQL server, and measure it"))},
  };
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : kWrongUsage;
  }
  const sibila::Result<> outcome = actions.at(program.get_subcommands().front()->get_name())();
  if (outcome) return 0;
  std::cerr << "sibila: " << sibila::tools::printable(outcome.error().message, true) << '\n';
  return kFailed;
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (const std::exception& error) {
  std::cerr << "sibila: " << error.what() << '\n';
  return kFailed;
}
