#include <csignal>
#include <fstream>
#include <iostream>

#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "commands.h"
#include "library/connect.h"
#include "net/connect.h"
#include "server/server.h"
#include "tools/shell/shell.h"

namespace sibila::app {
namespace {

struct ServeArguments {
  std::string data = "data";
  bool ephemeral = false;
  net::Endpoint listen{"127.0.0.1", 9042};
  std::string advertise;
  std::string init;
  std::string sync = "always";
  node::Settings node;
};

/// Drivers dial the address that a node gives them, so it cannot be "all addresses".
Result<Bytes> advertised_address(const std::string& chosen, const std::string& bound) {
  if (!chosen.empty()) return *net::parse_address(TRY(net::resolve(chosen)).front());
  if (bound != "0.0.0.0" && bound != "::") return *net::parse_address(bound);
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return *net::parse_address(
      net::resolve(host.data()).value_or(std::vector<std::string>{"127.0.0.1"}).front());
}

Result<> initialise(const std::shared_ptr<node::Node>& node, const ServeArguments& arguments,
                    const std::string& script) {
  const std::filesystem::path mark = std::filesystem::path(arguments.data) / "INITIALISED";
  if (!arguments.ephemeral && std::filesystem::exists(mark)) return {};
  Session session = TRY(library::connect(node, {.consistency = Consistency::kOne}));
  TRY(tools::Shell(session, tools::Format::kTable, std::cerr, std::cerr).run_script(script, arguments.init));
  if (arguments.ephemeral) return {};
  TRY(node->storage().sync());
  if (!std::ofstream(mark)) return fail(ErrorCode::kIo, "Cannot write {}", mark.string());
  return {};
}

void allow_many_files() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

Result<> run_server(const ServeArguments& arguments) {
  // Blocked before any thread starts, so that only sigwait() below takes them.
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGINT);
  sigaddset(&endings, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  allow_many_files();
  log::set_level(log::Level::kInfo);

  const std::string script = arguments.init.empty() ? "" : TRY(read_file(arguments.init));
  std::shared_ptr<node::Node> node;
  // The port is taken first, so that a second server on it leaves its folder untouched.
  std::unique_ptr<server::Server> server = TRY(server::Server::bind(arguments.listen));
  node::Settings settings = arguments.node;
  if (!arguments.ephemeral) settings.data_folder = arguments.data;
  settings.sync = arguments.sync == "always" ? replica::SyncMode::kAlways : replica::SyncMode::kPeriodic;
  settings.address = TRY(advertised_address(arguments.advertise, server->endpoint().host));
  settings.port = server->endpoint().port;
  node = TRY(node::Node::open(settings));
  if (!arguments.init.empty()) TRY(initialise(node, arguments, script));
  server->serve(node->engine());
  std::cout << "ready cql://" << net::to_string(server->endpoint()) << '\n' << std::flush;

  int received = 0;
  sigwait(&endings, &received);
  log::info("Stopping");
  server.reset();
  return {};
}

}  // namespace

Action define_serve(CLI::App& command) {
  const auto arguments = std::make_shared<ServeArguments>();
  command.option_defaults()->always_capture_default();
  CLI::Option* data = command.add_option("--data", arguments->data, "The data folder; made if absent");
  command.add_flag("--ephemeral", arguments->ephemeral, "Keep the data in memory, and lose it at the end")
      ->excludes(data);
  command.add_option("--listen", arguments->listen.host, "The address to listen on");
  command.add_option("--port", arguments->listen.port, "0 picks a free one");
  command.add_option("--advertise", arguments->advertise, "The address that drivers are told to use");
  command.add_option("--init", arguments->init,
                     "A CQL script, run once for each data folder before clients are served");
  command
      .add_option("--sync", arguments->sync,
                  "always: a write is on disk before its reply; periodic: within a second")
      ->check(CLI::IsMember({"always", "periodic"}));
  command.add_option("--memory", arguments->node.memory, "For caches and write buffers, such as 512M")
      ->transform(CLI::AsSizeValue(false))
      ->default_str("1G");
  command.add_option("--cluster-name", arguments->node.cluster_name);
  command.add_option("--dc", arguments->node.data_centre, "This node's data centre");
  command.add_option("--rack", arguments->node.rack);
  return [arguments] { return run_server(*arguments); };
}

}  // namespace sibila::app
