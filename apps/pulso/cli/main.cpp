#include <algorithm>
#include <iostream>

#include "../../common/whole_numbers.h"
#include "cli/commands.h"

/// Read by jemalloc. Each arena keeps freed pages of its own, and Pulso's many threads would spread over
/// several.
extern "C" {
const char* malloc_conf = "narenas:1";
}

namespace pulso::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

int run(int argc, char** argv) {
  CLI::App program("A weather-station network, on Sibila or Apache Cassandra", "pulso");
  program.set_version_flag("--version", "pulso " PULSO_VERSION);
  program.require_subcommand(1);
  const std::map<std::string, Action> actions{
      {"serve",
       define_serve(*program.add_subcommand("serve", "Serve the dashboard, the API and stations' uploads"))},
      {"import", define_import(*program.add_subcommand("import", "Load a file of past readings"))},
  };
  program.footer(R"(Examples:
  pulso serve --demo
  pulso import export.csv --station ROOF --zone America/Lima --dry-run)");
  sibila::app::read_whole_numbers_plainly(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : kWrongUsage;
  }
  const Result<> outcome = actions.at(program.get_subcommands().front()->get_name())();
  if (outcome) return 0;
  say("pulso: " + outcome.error().message);
  return kFailed;
}

}  // namespace

void say(std::string_view line) {
  std::string shown(line);
  std::ranges::replace_if(shown, [](unsigned char c) { return c != '\n' && std::iscntrl(c) != 0; }, '?');
  std::cerr << shown + '\n';
}

}  // namespace pulso::cli

int main(int argc, char** argv) try {
  return pulso::cli::run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "pulso: " << error.what() << '\n';
  return pulso::cli::kFailed;
}
