#include <thread>

#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/text.h"
#include "commands.h"
#include "init_scripts.h"
#include "library/connect.h"
#include "lifecycle.h"
#include "limit_options.h"
#include "local_node.h"
#include "net/connect.h"
#include "security_options.h"
#include "server/admin.h"
#include "settings.h"

namespace sibila::app {
namespace {

/// After a decommission, drivers get this long to hear of it and turn to other nodes.
constexpr std::chrono::seconds kFarewell(2);
/// Before a member stops, they get this long to hear that it is down.
constexpr std::chrono::milliseconds kNoticeOfStop(250);

struct ServeArguments {
  std::string data = "data";
  bool ephemeral = false;
  net::Endpoint listen{"127.0.0.1", 9042};
  std::optional<std::uint16_t> admin_port;
  std::string advertise;
  std::vector<std::string> init;
  bool ends_with_parent = false;
  std::string sync = "always";
  node::Settings node;
  SecurityOptions security;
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
                    std::span<const InitScript> scripts) {
  InitTarget target{.connect = [&] { return library::connect(node, {.consistency = Consistency::kOne}); },
                    .sync = [&] { return node->store().sync(); }};
  if (!arguments.ephemeral) target.data_folder = arguments.data;
  return run_init_scripts(scripts, target);
}

Result<node::Settings> settings_for(const ServeArguments& arguments, const net::Endpoint& bound) {
  node::Settings settings = arguments.node;
  if (!arguments.ephemeral) settings.data_folder = arguments.data;
  settings.sync = arguments.sync == "always" ? replica::SyncMode::kAlways : replica::SyncMode::kPeriodic;
  settings.is_served = true;
  cluster::Settings& cluster = settings.cluster;
  cluster.endpoint = net::to_string(
      {net::format_address(TRY(advertised_address(arguments.advertise, bound.host))), bound.port});
  if (!arguments.advertise.empty() && !net::parse_address(arguments.advertise))
    cluster.advertised_name = net::to_string({arguments.advertise, bound.port});
  for (std::string& seed : cluster.seeds) {
    const std::optional<net::Endpoint> endpoint = net::parse_endpoint(trim(seed), bound.port);
    if (!endpoint) return fail(ErrorCode::kConfiguration, "A seed is HOST or HOST:PORT, not '{}'", seed);
    seed = net::to_string(*endpoint);
  }
  std::ranges::sort(cluster.seeds);
  return settings;
}

/// False if the end comes first.
Result<bool> prepare_for_clients(const std::shared_ptr<node::Node>& node, const ServeArguments& arguments,
                                 std::span<const InitScript> scripts, Lifecycle& lifecycle) {
  if (!lifecycle.await_ready()) return false;
  for (Result<> made; !(made = arguments.security.make_first_superuser(node->backend()));) {
    if (node->is_alone() || made.error().code == ErrorCode::kInvalid) TRY(made);
    log::info("Waiting to make the first superuser: {}", made.error().message);
    if (lifecycle.ends_within(std::chrono::seconds(1))) return false;
  }
  TRY(initialise(node, arguments, scripts));
  TRY(arguments.security.check_roles(*node->backend().schema(), !node->is_alone()));
  return true;
}

Result<> run_server(ServeArguments& arguments) {
  allow_many_files();
  log::set_level(log::Level::kInfo);

  Lifecycle lifecycle;
  if (arguments.ends_with_parent) lifecycle.end_with_parent();
  const std::vector<InitScript> scripts = TRY(read_init_scripts(arguments.init));
  if (!arguments.ephemeral && holds_local_nodes(arguments.data))
    return invalid("{} holds a cluster of local nodes, which `sibila cluster` starts", arguments.data);
  std::shared_ptr<node::Node> node;
  // The port is taken first, so that a second server on it leaves its folder untouched.
  const std::unique_ptr<server::Server> server = TRY(server::Server::bind(arguments.listen));
  std::unique_ptr<server::AdminPort> admin;
  if (arguments.admin_port) {
    admin = TRY(server::AdminPort::open({arguments.listen.host, *arguments.admin_port}));
    log::info("Health and metrics are at http://{}", net::to_string(admin->endpoint()));
  }
  node::Settings settings = TRY(settings_for(arguments, server->endpoint()));
  const server::Security security = TRY(arguments.security.load(server->endpoint().host));
  if (!settings.cluster.seeds.empty()) TRY(arguments.security.check_fit_for_cluster());
  settings.node_tls = security.node_tls;
  settings.loops = server->loops();
  settings.on_ready = [&] { lifecycle.note_ready(); };
  settings.on_end = [&](Result<> outcome) { lifecycle.note_end(std::move(outcome)); };
  node = TRY(node::Node::open(std::move(settings)));

  // A member or a seed needs the other nodes' connections to become ready. Otherwise, clients wait in the
  // port's backlog.
  if (!node->is_alone()) TRY(arguments.security.check_fit_for_cluster(*node->backend().schema()));
  const bool hears_nodes = !node->is_alone() || arguments.node.cluster.is_seed;
  if (hears_nodes) server->serve(*node, security);
  std::shared_ptr<void> shown;
  if (TRY(prepare_for_clients(node, arguments, scripts, lifecycle))) {
    server->admit_clients();
    if (!hears_nodes) server->serve(*node, security);
    if (admin) shown = admin->show(*node, *server);
    lifecycle.print_ready_line("cql://" + net::to_string(server->endpoint()));
  }
  const std::optional<Result<>> end = lifecycle.await_end();
  shown.reset();
  if (end && *end) {
    log::info("This node has left its cluster");
    std::this_thread::sleep_for(kFarewell);
  }
  if (!end) log::info("Stopping");
  if (!end && node->announce_stop() && server->connection_count() > 0)
    std::this_thread::sleep_for(kNoticeOfStop);
  return end.value_or(Result<>());
}

}  // namespace

Action define_serve(CLI::App& command) {
  const auto arguments = std::make_shared<ServeArguments>();
  command.option_defaults()->always_capture_default();
  command.add_option("--config", "A file of NAME = VALUE lines")->type_name("FILE");
  command.footer(
      R"(Each option is also a variable, such as SIBILA_ADMIN_PORT, and a line of the file, such as admin-port = 9180.
A flag outranks a variable, and that the file.

Examples:
  sibila serve --data /var/lib/sibila
  sibila serve --ephemeral --port 0 --init schema.cql
  sibila serve --listen 0.0.0.0 --superuser-password-file /run/secrets/sibila)");
  CLI::Option* data = command.add_option("--data", arguments->data, "The data folder; made if absent");
  data->check([](const std::string& path) { return path == ":memory:" ? "Give --ephemeral for that" : ""; });
  command.add_flag("--ephemeral", arguments->ephemeral, "Keep the data in memory, and lose it at the end")
      ->excludes(data);
  command.add_option("--listen", arguments->listen.host, "The address to listen on");
  command.add_option("--port", arguments->listen.port, "0 picks a free one");
  command.add_option("--admin-port", arguments->admin_port,
                     "For /health, /ready and /metrics; off unless given");
  command.add_option("--advertise", arguments->advertise,
                     "The address or name at which drivers and nodes reach this one");
  command
      .add_option(
          "--init", arguments->init,
          "CQL scripts, or folders of migrations, run once for each data folder before clients are served")
      ->default_str("");
  command
      .add_option("--sync", arguments->sync,
                  "always: a write is on disk before its reply; periodic: within a second")
      ->check(CLI::IsMember({"always", "periodic"}));
  arguments->node.memory = Machine::own().memory_for_server();
  command
      .add_option("--memory", arguments->node.memory,
                  "For caches, memtables, requests and results, such as 512M")
      ->transform(CLI::AsSizeValue(false))
      ->default_str(fmt::format("{}M", arguments->node.memory >> 20));
  command.add_option("--slow-query-ms", arguments->node.slow_query_ms,
                     "Log the statements that take this long; 0 logs none");
  command.add_flag("--salvage", arguments->node.salvages,
                   "If the log is damaged, give up the writes after the damage");
  arguments->node.changes_kept_for = replica::kChangesKeptByDefault;
  command
      .add_option_function<unsigned>(
          "--keep-changes",
          [&node = arguments->node](unsigned seconds) {
            node.changes_kept_for = std::chrono::seconds(seconds);
          },
          "Seconds for which the changes of tables with cdc are kept")
      ->check(CLI::Range(1U, UINT_MAX).description(""))
      ->default_str(std::to_string(replica::kChangesKeptByDefault.count()));
  cluster::Settings& cluster = arguments->node.cluster;
  command.option_defaults()->group("Cluster");
  CLI::Option* seeds =
      command.add_option("--seeds", cluster.seeds, "HOST[:PORT],... by which to find or found a cluster")
          ->delimiter(',')
          ->default_str("");
  command.add_option("--replace", cluster.replaces, "The dead member whose place this new node takes")
      ->needs(seeds);
  command.add_flag(
      "--is-seed", cluster.is_seed,
      "Without --seeds: others have this node as their seed, so on an empty folder it first listens "
      "for a cluster that has lost it");
  command.add_flag("--new-cluster", cluster.is_new_cluster,
                   "For a cluster's very first start only: the seeds do not listen for an old one");
  command.add_option("--cluster-name", cluster.cluster_name);
  command.add_option("--dc", cluster.data_centre, "This node's data centre")
      ->check(CLI::Validator([](const std::string& name) { return name.empty() ? "it cannot be empty" : ""; },
                             ""));
  command.add_option("--rack", cluster.rack);
  const auto add_seconds = [&](const char* flag, std::chrono::seconds& target, const char* help) {
    command
        .add_option_function<unsigned>(
            flag, [&target](unsigned seconds) { target = std::chrono::seconds(seconds); }, help)
        ->default_str(std::to_string(target.count()));
  };
  add_seconds("--repair-interval", cluster.repair_interval, "Seconds between rounds of repair");
  add_seconds("--scrub-interval", cluster.scrub_interval,
              "Seconds in which every file is checked; 0 for never");
  add_seconds("--hint-window", cluster.hint_window, "Seconds for which a missed write is kept");
  command.add_flag_callback(
      "--no-healing", [&cluster] { cluster.heals = false; },
      "No hints and no repair but `sibila repair`, so that a stale read can be seen");
  command.option_defaults()->group("For tests");
  command.add_flag("--end-with-parent", arguments->ends_with_parent,
                   "Stop when the process that started it ends");
  command
      .add_flag("--any-replication", arguments->node.takes_any_replication,
                "Take any data centres and copies, and meet every consistency level with one")
      ->excludes(seeds);
  command
      .add_flag("--test-controls", arguments->node.has_test_controls,
                "Let system.test_controls move the clock on, and make requests fail")
      ->needs("--ephemeral")
      ->excludes(seeds);
  define_limit_options(command, arguments->node);
  arguments->security.define(command);
  return [arguments, &command] {
    arguments->node.shown = settings_in_force(command);
    return run_server(*arguments);
  };
}

}  // namespace sibila::app
