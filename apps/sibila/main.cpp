#include <iostream>

#include "../common/whole_numbers.h"
#include "commands.h"
#include "settings.h"
#include "tools/display.h"

/// Read by jemalloc, so that what is freed leaves the process soon and --memory holds: few arenas, and large
/// buffers returned at once.
extern "C" {
const char* malloc_conf = "narenas:2,oversize_threshold:2097152,dirty_decay_ms:1000";
}

namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

int complain(const sibila::Error& error, int status) {
  std::cerr << "sibila: " << sibila::tools::printable(error.message, true) << '\n';
  return status;
}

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
      {"finish-upgrade", define_finish_upgrade(*program.add_subcommand(
                             "finish-upgrade", "Turn on what is new, once every node runs the new release"))},
      {"backup", define_backup(*program.add_subcommand(
                     "backup", "Save all data to a file, or what is new to a folder, while it is served"))},
      {"prune", define_prune(*program.add_subcommand("prune", "Remove old backups from a folder of them"))},
      {"verify", define_verify(*program.add_subcommand("verify", "Check that a backup is whole"))},
      {"restore", define_restore(*program.add_subcommand(
                      "restore", "Load a backup into a folder, a node or a cluster"))},
      {"inspect", define_inspect(*program.add_subcommand(
                      "inspect", "Check a data folder's files, and show what takes the space"))},
      {"copy", define_copy(*program.add_subcommand("copy", "Copy a keyspace from one database to another"))},
      {"import", define_import(*program.add_subcommand("import", "Load a table from CSV or JSON Lines"))},
      {"export", define_export(*program.add_subcommand("export", "Save a table as CSV or JSON Lines"))},
      {"arrow", define_arrow(*program.add_subcommand("arrow", "Give tables to Python as Arrow streams"))},
      {"changes",
       define_changes(*program.add_subcommand("changes", "Print a table's changes as JSON Lines"))},
      {"shell", define_shell(*program.add_subcommand("shell", "Run CQL, from the terminal or a script"))},
      {"check",
       define_check(*program.add_subcommand("check", "Find the faults of a CQL schema and its queries"))},
      {"doctor",
       define_doctor(*program.add_subcommand("doctor", "Find large and hot partitions in a database"))},
      {"design", define_design(*program.add_subcommand("design", "Design CQL tables from SQL queries"))},
      {"bench", define_bench(*program.add_subcommand("bench", "Put load on any CQL server, and measure it"))},
  };
  program.footer(R"(The --help of each subcommand has its options, and more examples.

Examples:
  sibila serve --data ./data
  sibila shell -e "DESCRIBE KEYSPACES"
  sibila design model.sql > tables.cql)");
  read_whole_numbers_plainly(program);
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words.front() == "serve") {
    const auto more = settings_from_elsewhere(*program.get_subcommand("serve"), words);
    if (!more) return complain(more.error(), kWrongUsage);
    words.insert(words.begin() + 1, more->begin(), more->end());
  }
  try {
    program.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ExtrasError& error) {
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    return complain(
        {sibila::ErrorCode::kInvalid, fmt::format("{}.{}", error.what(),
                                                  suggest_flag(chosen.empty() ? program : *chosen.front(),
                                                               program.remaining(true).front()))},
        kWrongUsage);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : kWrongUsage;
  }
  const sibila::Result<> outcome = actions.at(program.get_subcommands().front()->get_name())();
  return outcome ? 0 : complain(outcome.error(), kFailed);
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (const std::exception& error) {
  std::cerr << "sibila: " << error.what() << '\n';
  return kFailed;
}
